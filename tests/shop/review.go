package shop

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// fault is an entry of faults.yaml.
type fault struct {
	Line, Path, Severity, Title, Why, Fix, Replace, Check, Mended string
	OfPlan                                                        bool `yaml:"of_plan"`
	By                                                            []string
}

var (
	faults    = load[[]fault]("faults.yaml")
	footerKey = regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+`)
	fileName  = regexp.MustCompile(`[\w/.-]+\.(?:py|md)\b`)
	claim     = regexp.MustCompile("## Claim (\\d+)\n+`+.*\n\\w+: (.*)")
	toGrade   = regexp.MustCompile(`(GRADE \S+): <`)
)

// place is where the prompt shows the fault's line, or "" if it does not.
func (f fault) place(prompt string) string {
	at := regexp.MustCompile(`(?m)^ *(\d+)[ +|:\t]+` + regexp.QuoteMeta(f.Line) + `$`).FindStringSubmatchIndex(prompt)
	if at == nil {
		return ""
	}
	names := append([]string{"stdin"}, fileName.FindAllString(prompt[:at[0]], -1)...)
	return cmp.Or(f.Path, names[len(names)-1]) + ":" + prompt[at[2]:at[3]]
}

func judge(q query) string {
	var reasons, footer strings.Builder
	blockers := 0
	for _, f := range faults {
		place := f.place(q.prompt)
		if place == "" || f.OfPlan != strings.Contains(q.task, "Review the plan") || !slices.Contains(f.By, q.seat) || strings.Contains(q.prompt, f.Title) {
			continue
		}
		label := "NOTE"
		if f.Severity == "critical" || f.Severity == "high" {
			label = "BLOCKER"
			blockers++
		}
		fmt.Fprintf(&reasons, "%s\n\n", f.Why)
		fmt.Fprintf(&footer, "%s: %s | %s | %s\nQUOTE: %s\nFIX: %s\n", label, f.Severity, f.Title, place, f.Line, f.Fix)
		if f.Replace != "" && strings.Contains(q.task, "the label REPLACE") {
			fmt.Fprintf(&footer, "REPLACE: %s\n", f.Replace)
		}
	}
	if strings.Contains(q.task, "CONFIDENCE: <") {
		footer.WriteString("CONFIDENCE: 90\n")
	}
	count := "none"
	if blockers > 0 {
		count = fmt.Sprint(blockers)
	}
	return fmt.Sprintf("%s%s\nBLOCKERS: %s\n%s", cmp.Or(reasons.String(), "I found nothing that should hold this back.\n\n"), footerKey.FindString(q.task), count, &footer)
}

func checkClaims(q query) string {
	var reply strings.Builder
	reply.WriteString("I followed each claim through the code.\n\n" + footerKey.FindString(q.task) + "\n")
	for _, c := range claim.FindAllStringSubmatch(q.prompt, -1) {
		for _, f := range faults {
			switch {
			case f.Title != c[2]:
			case f.place(q.prompt) != "":
				reply.WriteString("CHECK: " + c[1] + " | " + f.Check + "\n")
			default:
				reply.WriteString("CHECK: " + c[1] + " | refuted | " + f.Mended + "\n")
			}
		}
	}
	return reply.String()
}

func grade(q query) string {
	var reply strings.Builder
	reply.WriteString("The fix replaces the line that was reported.\n\n")
	for _, line := range toGrade.FindAllStringSubmatch(q.task, -1) {
		reply.WriteString(line[1] + ": SAME\n")
	}
	return reply.String()
}
