package shop

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"claude-council/tests/fakevendor"
)

// NoSample is the reply to a prompt for which no answer is written.
const NoSample = "There is no sample answer to this prompt."

// topic is a file of answers/.
type topic struct {
	// About is a pattern for the question.
	About   string
	Answers []answer
	Marks   []mark
}

// answer is given for a task, and if they are set, only by that seat and in a role that fits that pattern.
// In its text, {words} stands for the letter of the response that has those words, and {option words} for an option's.
type answer struct{ Task, Seat, Role, Text string }

// tasks tells each task by words of its prompt. The first that fits is taken.
var tasks = []struct{ name, words string }{
	{"check", "CHECK: <number>"}, {"judge", "BLOCKERS: <count>"}, {"review-chair", "You chair this review"}, {"grade", "<SAME or DIFFERENT>"},
	{"ballot", `{"assessments"`}, {"option-verdict", "Choose one option for them"}, {"verdict", `"minority_report"`}, {"referee", "You referee"},
	{"argue", "in a short debate"}, {"specialist", "for a specialist"}, {"cases", "<its case>"}, {"advise", "Propose one answer"},
	{"vote", "CHOICE: <letter>"}, {"vote-chair", "You chair this vote"},
	{"opening", "You speak first"}, {"turn", "VERDICT: AGREE"}, {"debate-chair", "You chair this debate"},
	{"triage", "LEADER: <letter>"}, {"ruling", "RULING: <"}, {"attack", "Try to break"}, {"stand", "stand up to attack"},
	{"brainstorm-chair", "You chair this brainstorm"}, {"improve", "Write a better proposal"}, {"idea", "This is a brainstorm"},
	{"panel-chair", "You chair this panel"}, {"role", "Do the work of your role"},
	{"analysis", "You are the analyst"}, {"chair", "You chair this council"}, {"rebuttal", "your position now"}, {"answer", ""},
}

var (
	topics      = loadTopics()
	response    = regexp.MustCompile("(?ms)^## (?:Response |Round \\d+, Speaker )(\\w+)[^\n]*\n\n(`{3,})(.*?)^`{3,}\n(?:\n#|\nWith this)")
	role        = regexp.MustCompile(`(?m)^# Your role: (.*)`)
	placeholder = regexp.MustCompile(`\{(option )?(\w[^{}"\n]*)\}`)
)

func loadTopics() (all []topic) {
	names, err := fs.Glob(files, "answers/*.yaml")
	check(err)
	for _, name := range names {
		all = append(all, load[topic](name))
	}
	return all
}

// query is a prompt to a seat, with its parts.
type query struct{ seat, prompt, question, task string }

// Model is the sample models as a script for fakevendor. Their usage does not follow the prompt, so that rewording one changes no sample's cost.
func Model(r fakevendor.Request) fakevendor.Reply {
	text := Answer(r.Name, r.Prompt)
	return fakevendor.Reply{Text: text, Usage: fakevendor.Usage{Input: 2400, Output: 600 + len(text)/4, Reasoning: 600}}
}

// Answer is a seat's reply to a prompt. A question that no topic is about is answered from the first that has its task.
func Answer(seat, prompt string) string {
	if !slices.Contains(Seats, seat) {
		seat = Seats[len(seat)%len(Seats)]
	}
	q := query{seat: seat, prompt: prompt, question: after(prompt, "# Question\n"), task: after(prompt, "# Your task\n")}
	q.question, _, _ = strings.Cut(q.question, "\n# ")
	task := tasks[slices.IndexFunc(tasks, func(t struct{ name, words string }) bool { return strings.Contains(q.task, t.words) })].name
	switch task {
	case "judge":
		return judge(q)
	case "check":
		return checkClaims(q)
	case "grade":
		return grade(q)
	}
	fitting := slices.DeleteFunc(slices.Clone(topics), func(t topic) bool { return !regexp.MustCompile("(?i)" + t.About).MatchString(q.question) })
	for _, t := range append(fitting, topics...) {
		if task == "ballot" && t.Marks != nil {
			return ballot(q, t.Marks)
		}
		for _, a := range t.Answers {
			if a.Task == task && (a.Seat == "" || a.Seat == seat) && regexp.MustCompile("(?i)"+a.Role).MatchString(role.FindString(prompt)) {
				return q.fill(a.Text)
			}
		}
	}
	return NoSample
}

// after is what follows the last heading, or all of the prompt.
func after(prompt, heading string) string { return prompt[max(0, strings.LastIndex(prompt, heading)):] }

type blinded struct{ letter, text string }

func (q query) responses() (all []blinded) {
	for rest := q.prompt; ; {
		at := response.FindStringSubmatchIndex(rest)
		if at == nil {
			return all
		}
		all = append(all, blinded{rest[at[2]:at[3]], rest[at[6]:at[7]]})
		rest = rest[at[7]:]
	}
}

// fill puts in the letters, which the run's seed decides. Where the words are nowhere, it takes A.
func (q query) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		if parts[1] != "" {
			if all := regexp.MustCompile(`\b([A-Z]\d*)[):] [^\n)]*(?i)`+parts[2]).FindAllStringSubmatch(q.prompt, -1); all != nil {
				return all[len(all)-1][1]
			}
		} else if i := slices.IndexFunc(q.responses(), func(r blinded) bool { return strings.Contains(r.text, parts[2]) }); i >= 0 {
			return q.responses()[i].letter
		}
		return "A"
	})
}
