package request

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/text"
)

// A question may end in our flags ("Is this safe? --file a.py") or in those of a command that it
// asks about ("Why does this hang: kubectl get pods --output json"). This file tells them apart.

// position is where a flag stands in a question.
type position int

const (
	// afterSentence is after the end of a sentence, or on a line of its own.
	afterSentence position = iota
	inSentence
	// inCommand is after what looks like a command line, or after a word that introduces a flag as a topic.
	inCommand
)

// ownFlags are the flags that hardly any other program has, and so are ours wherever they stand.
var ownFlags = []string{
	"providers", "chair", "debate", "agents", "budget", "quorum", "effort", "specialist", "host-models", "no-pane",
	"auto-context", "no-auto-context", "fail-on-block", "fail-on-unknown", "min-confidence", "no-cross-check",
	"max-parts", "max-rounds", "no-participate",
}

// flagsInQuestion reads the flags that follow a prefix, and those that end the question.
func (r *Request) flagsInQuestion(ctx context.Context, cfg *config.Config, question string) (rest string, values flags.Values, err error) {
	specs := Flags(ctx, cfg, r.Protocol)
	// The focus of a review may follow a leading --diff, unquoted, so only a range is taken for its value.
	leading := slices.Clone(specs)
	leading[slices.IndexFunc(specs, func(s flags.Spec) bool { return s.Name == "diff" })].Takes = takesRange(ctx, cfg, "")
	values, question, closed, err := flags.Leading(leading, question)
	if err != nil || closed {
		return question, values, err
	}
	// An unknown flag would become the focus of a review of something else.
	if first := strings.Fields(text.Head(question, 200)); r.isReview() && len(first) > 0 && flags.IsFlag(first[0]) {
		return "", nil, flags.Unknown(specs, first[0])
	}
	for tail := range flags.Tails(specs, question) {
		at := positionAfter(question[:tail.At])
		// Short flags at the end mostly belong to another program.
		short := question[tail.At+1] != '-'
		if short && (at != afterSentence || tail.Err != nil || tail.Flags[0].Text == "true") {
			continue
		}
		err := tail.Err
		if err == nil {
			err = (&Request{Protocol: r.Protocol}).applyFlags(flags.ValuesOf(tail.Flags))
		}
		switch {
		case err == nil:
			question, trailing := r.takeTail(cfg, question, tail.Flags, at)
			return question, append(values, trailing...), nil
		case at == afterSentence, at == inSentence && r.isReview():
			return "", nil, err
		}
	}
	return question, values, r.refuseStrayFlag(question)
}

// limitingFlags control who receives what, or at what cost, so ignoring one silently would do harm.
var limitingFlags = []string{"--providers", "--models", "--budget", "--local", "--exclude", "--dry-run", "--base", "--diff", "--staged", "--cached", "--strict", "--fail-on-block"}

// refuseStrayFlag refuses a limiting flag that is near the end of the question but not at it, as in "--dry-run please".
func (r *Request) refuseStrayFlag(question string) error {
	const maxWordsAfter = 12
	words := lastWords(question)
	for i := max(len(words)-maxWordsAfter, 1); i < len(words); i++ {
		name, _, _ := strings.Cut(words[i], "=")
		if !slices.Contains(limitingFlags, name) || slices.Contains(topicWords, strings.ToLower(words[i-1])) {
			continue
		}
		at := positionAfter(question[:strings.LastIndex(question, words[i])])
		if at == afterSentence || at == inSentence && r.isReview() || slices.Contains(ownFlags, name[2:]) {
			return fault.New(fault.BadArg, "%s stands among the words, where it may be a flag or part of the question", name).
				Hint("put flags before the question or at its very end; if it belongs to the question, put it in backticks")
		}
	}
	return nil
}

// lastWords returns the words at the end of the last line of s.
func lastWords(s string) []string {
	line := s[strings.LastIndexByte(s, '\n')+1:]
	return strings.Fields(line[max(0, len(line)-400):])
}

func (r *Request) isReview() bool { return r.Protocol == Review || r.Protocol == Plan }

// takeTail returns the flags to obey, and the question without those that are surely ours.
// A flag in doubt stays in the question, whether it is obeyed or not.
func (r *Request) takeTail(cfg *config.Config, question string, tail []flags.Placed, at position) (rest string, obeyed flags.Values) {
	// tail[sure:] is surely ours: it starts at the first of ownFlags, and grows backwards over the flags that are obeyed.
	sure := slices.IndexFunc(tail, func(p flags.Placed) bool { return slices.Contains(ownFlags, p.Name) })
	if sure < 0 {
		sure = len(tail)
	}
	// In "plan PLAN.md --strict" there is no sentence for the flag to be part of.
	keepsSwitches := at == inSentence && !r.isReview() && len(strings.Fields(question[:tail[0].At])) > 1
	for ; sure > 0 && at != inCommand; sure-- {
		if last := tail[sure-1]; !r.obeys(cfg, last.Value, at) || keepsSwitches && isBare(last.Value) {
			break
		}
	}
	var ignored []string
	for i, p := range tail {
		if i >= sure || r.obeys(cfg, p.Value, at) {
			obeyed = append(obeyed, p.Value)
		} else {
			ignored = append(ignored, "--"+p.Name)
		}
	}
	if len(ignored) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s was read as part of the question. A flag for the council goes before the question.",
			text.Code(strings.Join(ignored, " "))))
	}
	if sure < len(tail) {
		question = strings.TrimRightFunc(question[:tail[sure].At], unicode.IsSpace)
	}
	return question, obeyed
}

// isBare reports whether a flag was given without a value.
func isBare(v flags.Value) bool { return v.Text == "" || v.Text == "true" }

// obeys reports whether a flag that other programs have too is meant for the council, judging by its value and position.
func (r *Request) obeys(cfg *config.Config, v flags.Value, at position) bool {
	extension := strings.ToLower(filepath.Ext(v.Text))
	switch v.Name {
	case "file":
		return at != inCommand || namesPath(cfg, v.Text)
	case "image":
		isPicture := slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp", ".gif"}, extension)
		return isPicture && at != inCommand || exists(cfg, v.Text) && (isPicture || at == afterSentence)
	case "output":
		isReport := slices.Contains([]string{".md", ".markdown", ".html", ".htm"}, extension)
		return at == afterSentence && extension != "" || at == inSentence && isReport
	case "follow":
		return at == afterSentence || at == inSentence && (strings.EqualFold(v.Text, "last") || strings.ContainsAny(v.Text, "0123456789"))
	case "base", "diff", "strict":
		// Without these a review would judge something else, or less strictly.
		return at != inCommand || r.isReview()
	case "exclude":
		return at == afterSentence || at == inSentence && r.isReview()
	case "format", "stdin", "prompt", "access", "no-redact":
		return at == afterSentence
	default:
		return at != inCommand
	}
}

var (
	// sentenceEnd leaves out the dots of "docker build ." and "go test ./...".
	sentenceEnd = text.Pattern("(?:[?!？！。`]|[\\pL\\pN)\"'”’]\\.)[)\"'”’]*$")
	// clauseEnd is what a command may follow.
	clauseEnd = text.Pattern(`[\pL\pN)][:.?!]$`)
)

// proseWords belong to prose, and hardly ever to a command line.
var proseWords = strings.Fields("a an the this that these those my our your it is are was be do does of in on to for with as and or " +
	"why what how should can please")

// topicWords make the flag after them what the sentence is about, as in "the handling of --quiet".
var topicWords = strings.Fields("a an the of about for is does new add adds flag option")

// programs are commands that people often ask about, and whose names are no ordinary words.
var programs = strings.Fields("git gh docker docker-compose podman kubectl helm terraform aws gcloud az npm npx pnpm yarn node tsc " +
	"eslint jest pip uv python python3 pytest ruff mypy cargo rustc dotnet mvn gradle gcc cmake curl wget ssh rsync tar grep sed " +
	"ls rm cp sudo apt apt-get brew systemctl journalctl psql ffmpeg pandoc ansible-playbook")

// positionAfter classifies the position of a flag that follows the given text.
func positionAfter(before string) position {
	prose := strings.TrimRightFunc(before, unicode.IsSpace)
	gap := before[len(prose):]
	switch {
	case strings.HasSuffix(prose, `\`), strings.Count(prose, "```")%2 == 1:
		return inCommand
	case sentenceEnd().MatchString(prose[max(0, len(prose)-16):]), strings.HasSuffix(gap, "\n"):
		return afterSentence
	}
	words := lastWords(prose)
	if len(words) > 0 && slices.Contains(topicWords, strings.ToLower(words[len(words)-1])) {
		return inCommand
	}
	for i, word := range slices.Backward(words) {
		previous := ""
		if i > 0 {
			previous = strings.ToLower(words[i-1])
		}
		// "the docker setup" is prose.
		isNoun := slices.Contains([]string{"the", "my", "our", "a"}, previous)
		opensClause := i == 0 && strings.Contains(prose, "\n") || clauseEnd().MatchString(previous)
		switch {
		case slices.Contains(proseWords, strings.ToLower(word)):
			return inSentence
		case flags.IsFlag(word), word == "$", word == "|", word == "&&", slices.Contains(programs, word) && !isNoun:
			return inCommand
		case opensClause && i < len(words)-1 && !unicode.IsUpper([]rune(word)[0]):
			return inCommand
		}
	}
	return inSentence
}
