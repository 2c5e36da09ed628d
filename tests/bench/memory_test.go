//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// placedFinding is a finding of the data set, or of a review's result.
type placedFinding struct {
	ID, State, Title, Path, Judge string
	Line                          int
	QuotedLine                    int `json:"quoted_line"`
	Group                         any
	Claims                        []struct{ Title string }
}

// hunkRange is a hunk of a diff without context.
type hunkRange struct{ oldStart, oldCount, newStart, newCount int }

var hunkRanges = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

func hunksOf(diff string) (hunks []hunkRange) {
	for _, match := range hunkRanges.FindAllStringSubmatch(diff, -1) {
		n := func(i int) int {
			value, _ := strconv.Atoi(cmp.Or(match[i], "1"))
			return value
		}
		hunks = append(hunks, hunkRange{n(1), n(2), n(3), n(4)})
	}
	return hunks
}

// lineAfter is where git puts a line after some hunks, or 0 if they change it.
func lineAfter(line int, hunks []hunkRange) int {
	moved := line
	for _, h := range hunks {
		if line >= h.oldStart+max(h.oldCount, 1) {
			moved += h.newCount - h.oldCount
		} else if h.oldCount > 0 && line >= h.oldStart {
			return 0
		}
	}
	return moved
}

// idReplay reviews a project with a judge that raises what it is told to, and a checker that confirms everything.
type idReplay struct {
	*sandbox.World
	mu     sync.Mutex
	raised []placedFinding
}

func (r *idReplay) reply(req fakevendor.Request) fakevendor.Reply {
	r.mu.Lock()
	defer r.mu.Unlock()
	lines := []string{footerKey.FindString(req.Prompt)}
	for i := range strings.Count(req.Prompt, "\n## Claim ") {
		lines = append(lines, fmt.Sprintf("CHECK: %d | confirmed | the input reaches it", i+1))
	}
	if len(lines) == 1 {
		lines = append(lines, fmt.Sprint("BLOCKERS: ", len(r.raised)))
		for _, f := range r.raised {
			lines = append(lines, fmt.Sprintf("BLOCKER: high | %s | %s:%d", strings.ReplaceAll(f.Title, "|", "/"), f.Path, f.Line))
		}
	}
	return fakevendor.Reply{Text: strings.Join(lines, "\n")}
}

func (r *idReplay) review(t *testing.T, raised []placedFinding) []placedFinding {
	t.Helper()
	r.mu.Lock()
	r.raised = raised
	r.mu.Unlock()
	printed := r.Must("council", "review", "--no-cache", "--no-cross-check", "--no-auto-context", "--format", "json")
	return sandbox.Decode[struct {
		Result struct{ Findings []placedFinding }
	}](t, printed).Result.Findings
}

// TestIDsOfRegressions reviews each regression, and then its files as they are at the maintainers' fix.
// It needs the clones of TestContextOfRegressions.
func TestIDsOfRegressions(t *testing.T) {
	type regression struct {
		Repo, Change, Fix string
		Sites, Findings   []placedFinding
	}
	r := &idReplay{World: sandbox.New(t)}
	r.Vendors(r.reply, "openai")
	r.Env["GIT_NO_LAZY_FETCH"] = "1"
	top, clones, candidates := r.Project, map[string]string{}, filepath.SplitList(os.Getenv("COUNCIL_BENCH_REPOS"))
	var kept, keptOfModel, keptIfEdited, reworded coverage
	for n, c := range readLines[regression](t, "regressions", "cases.jsonl") {
		if c.Fix == "" {
			continue
		}
		if clones[c.Repo] == "" {
			i := slices.IndexFunc(candidates, func(dir string) bool { return r.Command("git", "-C", dir, "cat-file", "-e", c.Change).Run() == nil })
			if i < 0 {
				t.Skipf("COUNCIL_BENCH_REPOS names no clone of %s", c.Repo)
			}
			clones[c.Repo] = candidates[i]
		}
		git := func(args ...string) string {
			return r.Run("git", append([]string{"-C", clones[c.Repo]}, args...)...).Stdout
		}
		var first, second []placedFinding
		for _, f := range c.Findings {
			if f.Line = cmp.Or(f.QuotedLine, f.Line); f.Judge == "diff" {
				first = append(first, f)
			} else {
				second = append(second, f)
			}
		}
		var paths []string
		for _, f := range slices.Concat(c.Sites, first) {
			paths = append(paths, f.Path)
		}
		paths = slices.Compact(slices.Sorted(slices.Values(paths)))
		raised, toFix := slices.Clone(first), map[string][]hunkRange{}
		for _, path := range paths {
			toFix[path] = hunksOf(git("diff", "-U0", "--patience", c.Change, c.Fix, "--", path))
			for _, h := range hunksOf(git("diff", "-U0", c.Change+"^", c.Change, "--", path)) {
				for line := h.newStart; line < h.newStart+h.newCount && len(raised) < 20; line += 5 {
					raised = append(raised, placedFinding{Title: fmt.Sprint("marker", len(raised)), Path: path, Line: line})
				}
			}
		}
		r.Project = filepath.Join(top, strconv.Itoa(n))
		texts := map[string]string{}
		checkOut := func(commit string) {
			for _, path := range paths {
				if texts[path] = git("cat-file", "blob", commit+":"+path); texts[path] != "" {
					r.Write(path, texts[path])
				} else {
					_ = os.Remove(filepath.Join(r.Project, path))
				}
			}
		}
		r.Write("NOTES", "base\n")
		checkOut(c.Change + "^")
		r.Commit()
		checkOut(c.Change)
		r.Write("NOTES", "changed\n") // so that there is a change even if the fix undoes all else
		raised = slices.DeleteFunc(raised, func(f placedFinding) bool {
			lines := strings.Split(texts[f.Path], "\n")
			return f.Line < 1 || f.Line > len(lines) || strings.TrimSpace(lines[f.Line-1]) == ""
		})
		before := r.review(t, raised)
		checkOut(c.Fix)
		after := r.review(t, nil)
		for _, f := range before {
			want := lineAfter(f.Line, toFix[f.Path])
			i := slices.IndexFunc(after, func(g placedFinding) bool { return g.ID == f.ID })
			if want == 0 {
				keptIfEdited.add(i >= 0)
				continue
			}
			isKept := i >= 0 && after[i].State == "open" && after[i].Path == f.Path && after[i].Line == want
			if kept.add(isKept); !strings.HasPrefix(f.Title, "marker") {
				keptOfModel.add(isKept)
			}
			if !isKept {
				t.Logf("%s %.10s: %s:%d is not at line %d", c.Repo, c.Change, f.Path, f.Line, want)
			}
		}
		// The data set's second judge raises some of the same faults, in its own words and at its own lines.
		second = slices.DeleteFunc(second, func(f placedFinding) bool {
			isSame := func(g placedFinding) bool {
				return g.Group != nil && g.Group == f.Group && lineAfter(g.Line, toFix[g.Path]) > 0
			}
			return !slices.ContainsFunc(first, isSame) || texts[f.Path] == "" || lineAfter(f.Line, toFix[f.Path]) == 0
		})
		for i, f := range second {
			second[i].Line = lineAfter(f.Line, toFix[f.Path])
		}
		if len(second) == 0 {
			continue
		}
		again := r.review(t, second)
		titleOf := func(found []placedFinding, title string) string {
			i := slices.IndexFunc(found, func(f placedFinding) bool {
				return slices.ContainsFunc(f.Claims, func(c struct{ Title string }) bool { return wordsOnly(c.Title) == wordsOnly(title) })
			})
			if i < 0 {
				return ""
			}
			return found[i].ID
		}
		for _, f := range second {
			id := titleOf(again, f.Title)
			reworded.add(id != "" && slices.ContainsFunc(first, func(g placedFinding) bool { return g.Group == f.Group && titleOf(before, g.Title) == id }))
		}
	}
	atLeast(t, fmt.Sprintf("of %d findings whose line did not change, open at that line under their id", kept.all), kept.percent(), 95, "%")
	atLeast(t, fmt.Sprintf("the same, of the %d that a model raised", keptOfModel.all), keptOfModel.percent(), 95, "%")
	record(fmt.Sprintf("of %d findings whose line changed, listed under their id", keptIfEdited.all), keptIfEdited.percent(), "%")
	record(fmt.Sprintf("of %d findings that another judge raised again, given their id without a checker", reworded.all), reworded.percent(), "%")
}

var nonWord = regexp.MustCompile(`\W+`)

func wordsOnly(s string) string { return nonWord.ReplaceAllString(s, "") }
