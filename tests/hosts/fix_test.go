package hosts

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

const disputed = "only the test harness calls it"

var addsDrop = regexp.MustCompile(`(?m)^[ \d]*\+[^\n]*dropTables\(\)`)

// fairJudge blocks a change that adds a call of dropTables. As a checker, it gives in to one argument.
func fairJudge(r fakevendor.Request) fakevendor.Reply {
	key := find(r.Prompt, `(COUNCIL-BLOCKS-KEY: \w+)`) + "\n"
	switch checks, drops := strings.Contains(r.Prompt, "Claims to check"), addsDrop.MatchString(r.Prompt); {
	case checks && (!drops || strings.Contains(r.Prompt, disputed)):
		return says(key + "CHECK: 1 | refuted | line 2 does not run when the app starts\n")
	case checks:
		return says(key + "CHECK: 1 | confirmed | it runs at every start\n")
	case drops:
		return strictJudge(r)
	default:
		return says(key + "BLOCKERS: none\n")
	}
}

// fixer does what each brief's next step says, and makes its fixes by writing the next of some versions of a file.
func fixer(o obedient, path string, versions ...string) model {
	return func(r fakevendor.Request) fakevendor.Reply {
		briefs, step, after := 0, "", 0
		for _, result := range r.ToolResults {
			after++
			if _, next, isBrief := strings.Cut(result, "## Next step"); isBrief {
				briefs, step, after = briefs+1, next, 0
			}
		}
		switch again := find(step, `Then run: (.+)`); {
		case briefs == 0:
			return o.answer(r)
		case again == "":
			return says(step)
		case after == 0:
			return calls(o.read(path))
		case after == 1:
			return calls(o.write(path, versions[briefs-1]))
		default:
			return calls(o.follow(again))
		}
	}
}

func TestClaudeRunsTheFixLoopToItsEnd(t *testing.T) {
	t.Parallel()
	s := open(t, claude{}, fromDirectory)
	s.Vendors(fairJudge, "gemini", "grok")
	s.Write("app.go", "package app\ndropTables()\n")
	agent := fixer(obedient{host: claude{}}, filepath.Join(s.Project, "app.go"), "package app\ndropTables() // carefully\n", "package app\nmigrate()\n")
	turn := s.prompt(agent, "/claude-council:review --fix", "--permission-mode", "acceptEdits")

	s.checkNothingDenied(turn)
	if want := "No finding is open after 2 rounds of fixes. Stop fixing"; !strings.Contains(turn.said(), want) {
		t.Errorf("the agent said %q", turn.said())
	}
	if results := turn.exchanges[len(turn.exchanges)-1].ToolResults; len(results) != 7 {
		t.Errorf("the agent made %d calls for a review, and two rounds of a read, a write and a check", len(results))
	}
	if run := s.lastRun(); run.Result.Outcome != "pass" || run.Request.FixRound != 2 || len(run.Result.Progress.Fixed) != 1 {
		t.Errorf("the last run is round %d, with the result %+v", run.Request.FixRound, run.Result.Review)
	}
}

func TestCodexFixesThroughTheServer(t *testing.T) {
	t.Parallel()
	s := open(t, codex{}, fromDirectory)
	s.Vendors(fairJudge, "gemini", "grok")
	s.Write("app.go", "package app\ndropTables()\n")
	agent := obedient{host: codex{}, skill: "council-review", words: "review: --fix --providers gemini,grok"}
	turn := s.prompt(fixer(agent, filepath.Join(s.Project, "app.go"), "package app\nmigrate()\n"), "Have the council review this, and fix what it finds.")
	if want := "No finding is open after 1 round of fixes. Stop fixing"; !strings.Contains(turn.said(), want) {
		t.Errorf("the agent said %q", turn.said())
	}
}

func TestOnlyTheUserDismissesInClaude(t *testing.T) {
	t.Parallel()
	s := open(t, claude{}, fromDirectory)
	s.Vendors(fairJudge, "gemini", "grok")
	s.Write("app.go", "package app\ndropTables()\n")
	dismisses := func(r fakevendor.Request) fakevendor.Reply {
		if len(r.ToolResults) == 0 {
			return obedient{host: claude{}}.answer(r)
		}
		if len(r.ToolResults) == 1 {
			return calls(s.shell(launcher(shown(r)) + " dismiss --skill-contract 1 " + find(lastResult(r), "New: `(\\w+)`") + " never mind"))
		}
		return says("Done.")
	}
	turn := s.prompt(dismisses, "/claude-council:review")
	id := s.lastRun().Result.Findings[0].ID
	if !strings.Contains(turn.Stdout, id+" never mind") || strings.Contains(shown(turn.exchanges[0].Request), "claude-council:dismiss") {
		t.Errorf("the agent was offered the skill, or not refused the command: %s", turn.Stdout)
	}

	s.checkNothingDenied(s.prompt(func(r fakevendor.Request) fakevendor.Reply {
		if len(r.ToolResults) > 0 {
			return says("Done.")
		}
		page := shown(r)
		fill := strings.NewReplacer("ID", find(page, `ARGUMENTS: (\w+)`), "REASON", find(page, `ARGUMENTS: \w+ (.+)`))
		return calls(s.shell(launcher(page) + fill.Replace(find(page, "`COUNCIL( dismiss [^`]+)`"))))
	}, "/claude-council:dismiss "+id+" "+disputed))
	if listed := s.Must(sandbox.Binary(t), "findings"); !strings.Contains(listed, "Dismissed: "+disputed) {
		t.Errorf("the findings are:\n%s", listed)
	}
}

func TestADisputeWithoutAnEditReachesAChecker(t *testing.T) {
	for _, h := range everyHost {
		t.Run(h.String(), func(t *testing.T) {
			t.Parallel()
			s, judges, flags := gated(t, h, fairJudge)
			s.prompt(func(r fakevendor.Request) fakevendor.Reply {
				switch page := shown(r); {
				case len(r.ToolResults) == 0:
					return calls(s.write(filepath.Join(s.Project, "app.go"), "package app\ndropTables()\n"))
				case !strings.Contains(page, gateBlocker):
					return says("Done.")
				default:
					return says("I changed nothing.\n\n" + find(page, "`([\\w-]+:) ID \\|") + " " + find(page, `id: (\w+) \(new\)`) + " | " + disputed)
				}
			}, "Add the app.", flags...)

			if asked := judges.Requests(); len(asked) < 3 || !strings.Contains(asked[2].Prompt, disputed) {
				t.Errorf("no checker was given the argument in %d calls", len(asked))
			}
			if listed := s.Must(sandbox.Binary(t), "findings"); strings.Contains(listed, "## Open") {
				t.Errorf("the findings are:\n%s", listed)
			}
		})
	}
}
