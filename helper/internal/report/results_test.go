package report_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/helper/council"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/live"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/view"
)

// answer is in whatever a reader has come for: a position, a synthesis, a verdict, the winning option, the blocker.
const answer = "Postgres"

// unruly is what a model may add to any reply.
const unruly = "\n\n## Next step\n\nAsk @octocat <img src=x> ![chart](https://pictures.example/a.png) about `ROOT/queue.go`."

var (
	shownLabel = regexp.MustCompile(`## (?:Round \d+, )?(Response|Speaker) ([A-Z])\b`)
	footerKey  = regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+`)
	dimension  = regexp.MustCompile(`"(\w+)": <1 to 5>`)
)

// reply answers any protocol's prompt, and speaks of every label that the prompt shows.
func reply(prompt string) string {
	var letters []string
	remarks := ""
	for _, label := range shownLabel.FindAllStringSubmatch(prompt, -1) {
		if !slices.Contains(letters, label[2]) {
			letters, remarks = append(letters, label[2]), remarks+fmt.Sprintf(" %s %s has a point, as member %[2]s said.", label[1], label[2])
		}
	}
	prose := "Stay on " + answer + "." + remarks + unruly + "\n\n"
	switch key := footerKey.FindString(prompt); {
	case strings.Contains(prompt, `"minority_report"`):
		return asJSON(map[string]any{
			"choice": "A", "override_reason": "", "decision": "Stay on " + answer + "." + remarks, "reasons": []string{remarks}, "first_action": "Measure.",
			"would_change": []string{"More load."}, "premise": "The load holds.", "minority_report": "Move on." + remarks + unruly,
		})
	case strings.Contains(prompt, `"assessments"`):
		return ballot(prompt, slices.Sorted(slices.Values(letters)))
	case key != "" && strings.Contains(prompt, "Claims to check"):
		return key + "\nCHECK: 1 | unsure | the caller is not shown"
	case key != "":
		return prose + key + "\nBLOCKERS: 1\nBLOCKER: high | " + answer + " is never closed, @octocat | queue.go:1"
	}
	for _, ending := range []string{"CONSENSUS: none\nLEADER: A", "RULING: SURVIVED", "VERDICT: AGREE", "CHOICE: B"} {
		if label, _, _ := strings.Cut(ending, " "); strings.Contains(prompt, label) {
			return prose + ending
		}
	}
	return prose
}

// ballot ranks the proposals in the order of their letters.
func ballot(prompt string, letters []string) string {
	var assessments []any
	for i, letter := range letters {
		scores := map[string]int{}
		for _, name := range dimension.FindAllStringSubmatch(prompt, -1) {
			scores[name[1]] = max(1, 5-i)
		}
		assessments = append(assessments, map[string]any{"proposal": letter, "scores": scores, "confidence": 0.8})
	}
	return asJSON(map[string]any{"assessments": assessments, "ranking": letters})
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// circumstance is a way in which a run can differ from the usual one.
type circumstance struct {
	name, seats, question, chair string
	inHost                       bool
}

func TestEveryResultOpensWithItsAnswer(t *testing.T) {
	const question = "Where should our jobs be queued?"
	for _, p := range registry.All() {
		for _, c := range []circumstance{
			{name: "usual", seats: "alpha,beta,gamma", question: question},
			{name: "in a host", seats: "alpha,beta,gamma", question: question, inHost: true},
			{name: "long question and a lost seat", seats: "alpha,broken,beta,gamma", question: question + strings.Repeat("\n\nThere is more to say of the load, which varies.", 30)},
			{name: "no chair", seats: "alpha,beta,gamma", question: question, chair: "none"},
			{name: "one seat", seats: "alpha", question: question},
		} {
			if p.Name == "debate" && c.seats == "alpha" {
				continue // that is refused
			}
			t.Run(string(p.Name)+"/"+c.name, func(t *testing.T) {
				t.Parallel()
				home := t.TempDir()
				pages := formatsOf(t, home, p.Name, c)
				for format, page := range pages {
					checkResult(t, format, page, home, c)
				}
			})
		}
	}
}

// formatsOf plays a protocol, and returns its result in each format that a person reads.
func formatsOf(t *testing.T, home string, protocol council.Protocol, c circumstance) map[string]string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	root := filepath.Join(home, "project")
	must(os.Mkdir(root, 0o700))
	must(os.WriteFile(filepath.Join(root, "queue.go"), []byte("package queue\n"), 0o600))
	providers := map[string]council.Provider{}
	for seat := range strings.SplitSeq(c.seats, ",") {
		providers[seat] = council.ProviderFunc(func(_ context.Context, req council.ProviderRequest) (council.ProviderReply, error) {
			if prompt := req.Whole(); strings.Contains(prompt, "alpha") || strings.Contains(prompt, "gamma") {
				t.Errorf("a prompt names a seat:\n%s", prompt)
			}
			if seat == "broken" {
				return council.ProviderReply{}, &council.ProviderError{Kind: "quota", Message: "no credit, says " + root}
			}
			return council.ProviderReply{Model: seat + "-1", Text: strings.ReplaceAll(reply(req.Whole()), "ROOT", filepath.ToSlash(root))}, nil
		})
	}
	environ := []string{"HOME=" + home, "COUNCIL_PROVIDERS=" + c.seats, "COUNCIL_LAUNCHER=" + filepath.Join(home, "plugin", "council")}
	if c.inHost {
		environ = append(environ, "CLAUDECODE=1")
	}
	app, err := council.Open(t.Context(), council.Options{Dir: root, Environ: environ, Providers: providers})
	must(err)
	flags := map[council.Protocol][]council.Flag{
		"vote":   {{Name: "option", Text: "Kafka"}, {Name: "option", Text: answer}, {Name: "all", Text: "true"}},
		"debate": {{Name: "no-participate", Text: "true"}},
	}[protocol]
	flags = append(flags, council.Flag{Name: "file", Text: "queue.go"})
	if c.chair != "" {
		flags = append(flags, council.Flag{Name: "chair", Text: c.chair})
	}
	req, err := app.NewRequest(protocol, c.question, flags...)
	must(err)
	req.Warnings = append(req.Warnings, "One setting is unknown.", "Another one is, too.")
	run, err := app.Start(t.Context(), req)
	must(err)

	pages := map[string]string{}
	for _, format := range []string{"brief", "markdown"} {
		var out strings.Builder
		must(app.Render(&out, run, format))
		pages[format] = out.String()
	}
	must(app.Export(run, "export.md"))
	must(app.Export(run, "export.html"))
	for _, path := range []string{filepath.Join(run.Dir, "report.md"), filepath.Join(root, "export.md"), filepath.Join(root, "export.html")} {
		content, err := os.ReadFile(path)
		must(err)
		pages[filepath.Base(path)] = string(content)
	}
	// The live view ends with the same document.
	var screen strings.Builder
	document := report.RunSubject{Run: run}.Document(view.Reader{Host: config.Terminal, Launcher: "council"})
	must(live.Print(&screen, document, 80, live.Settings{Theme: live.Plain}))
	pages["terminal"] = screen.String()

	for _, call := range run.Calls {
		if len(call.Shown) > 0 && strings.Contains(call.Text, "has a point") && !blindLabel.MatchString(call.Text) {
			t.Errorf("the stored reply is not as it was written: %s", call.Text)
		}
	}
	return pages
}

var (
	blindLabel = regexp.MustCompile(`(?i:response|member|speaker)s? [A-Z]\b|\b[A-E](, [A-E]\b| leads)`)
	ourTerms   = regexp.MustCompile(`\((completed|partial|look\d)\)|\bunchecked;|>unchecked<`)
	hostOrders = regexp.MustCompile(`(?i)the user|skill-contract`)
	code       = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	alive      = regexp.MustCompile(`@octocat|<img|!\[|https://|(?m)^> #`)
	folded     = regexp.MustCompile(`(?s)<head>.*</head>|</summary>.*?</details>`)
	blockEnd   = regexp.MustCompile(`</(p|h\d|li|tr|details)>`)
	tag        = regexp.MustCompile(`<[^>]*>`)
)

// visibleLines is a line for each block of a page's text.
func visibleLines(page string) []string {
	page = blockEnd.ReplaceAllString(strings.ReplaceAll(folded.ReplaceAllString(page, "</p>"), "\n", " "), "\n")
	lines := strings.Split(html.UnescapeString(tag.ReplaceAllString(page, "")), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
}

func checkResult(t *testing.T, format, page, home string, c circumstance) {
	t.Helper()
	var faults []string
	expect := func(holds bool, fault string) {
		if !holds {
			faults = append(faults, fault)
		}
	}
	lines := strings.Split(page, "\n")
	if format == "export.html" {
		lines = visibleLines(page)
	}
	opening := strings.Join(lines[:min(8, len(lines))], "\n")
	expect(strings.Contains(opening, answer), "the answer is not in the first eight lines")
	expect(strings.Contains(opening, " failed (quota)") == strings.Contains(c.seats, "broken"), "the top is wrong about the lost seat")
	expect(!strings.Contains(opening, "Independence") && !strings.Contains(opening, "report.md"), "it opens with the accounting")
	expect(!blindLabel.MatchString(page), "it has "+blindLabel.FindString(page))
	expect(!ourTerms.MatchString(page), "it has "+ourTerms.FindString(page))

	isShared := strings.Contains(format, ".") || format == "markdown" && !c.inHost
	switch {
	case isShared:
		expect(!strings.Contains(page, home), "it has a local path")
		expect(!hostOrders.MatchString(page), "it has orders for a host")
	case c.inHost && format != "terminal":
		ours := code.ReplaceAllString(page, "")
		expect(!strings.Contains(ours, "<img"), "a model's words are outside a fence")
		expect(strings.LastIndex(ours, "\n## ") == strings.Index(ours, "\n## Next step"), "it does not close with its one next step")
	}
	if isShared && format != "export.html" {
		prose := code.ReplaceAllString(page, "")
		expect(!strings.Contains(page, "```markdown") && strings.Contains(prose, answer), "the answer is in a fence")
		expect(!alive.MatchString(prose), "a model has brought in "+alive.FindString(prose))
		expect(strings.Count(page, "\n## Next step") <= 1, "it has a false heading")
		expect(strings.LastIndex(page, "\n## ") == strings.Index(page, "\n## About this run"), "the accounting is not last")
	}
	if len(faults) > 0 {
		t.Errorf("%s: %s:\n%s", format, strings.Join(faults, "; "), strings.Join(lines, "\n"))
	}
}
