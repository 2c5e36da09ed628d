package markdown

import (
	"slices"
	"strings"

	"claude-council/helper/internal/text"
)

// GitHub and GitLab look for mentions and references after they have read the Markdown, so a backslash does not stop them.
// Only code does. These functions therefore put each word that could come alive in a code span, and escape the rest.

// liveWord matches a word that either forge might act on.
var liveWord = text.Pattern(strings.Join([]string{
	`@.`,                               // mentions and mail addresses
	`[#%~][.,;:)]*[^.,;:)]`,            // issues, milestones and labels
	`[!&^]\d`,                          // merge requests and epics
	`[$` + "`]",                        // snippets and formulas; a backtick, which could pair with one of ours
	`(?i:g[hl])-\d|[A-Z]\w+-\d`,        // GH-12, and other trackers' issues
	`(?:\b|_)[[:xdigit:]]{7,}(?:\b|_)`, // commits, but not the middle of "succeeded"
	`://|(?i:www\.|mailto:|xmpp:)`,     // addresses
	`:[\w+-]+:`,                        // emoji, which may be any picture
	`\[[\[!]|[\[*]\w+:|/.*>`,           // alerts; GitLab's [[page]], [issue:1], *iteration:1 and group/project>
}, "|"))

var (
	bold      = text.Pattern(`(?:^| )(\*\*[^*\s](?:[^*]*[^*\s])?\*\*)`)
	word      = text.Pattern(`\S+`)
	backticks = text.Pattern("`+")
	// markup matches a character to escape, and also a name with underscores inside it, which needs no escape.
	markup = text.Pattern(`[[:alnum:]]+(?:_[[:alnum:]]+)+|[\\*_~|\[\]<>&]`)
	// blockStart ends at the character that would make a line a heading, list, rule, table or quick action.
	blockStart = text.Pattern(`^(?:[-+=#:;/]|\d+[.)](?: |$))`)
	// command matches a line that older GitLabs obey even in a fence, since they misjudge where a long fence ends.
	command = text.Pattern(`^(?:/[[:alpha:]]|>>>)`)
)

// tooManyBackticks is a run that a forge's parser may be unable to enclose: it counts them only up to a limit.
const tooManyBackticks = "````````````````````````````````"

// languages are the labels that a fence may keep. Others make it a suggestion, a diagram, a map or a query.
var languages = strings.Fields(`bash c console cpp cs csharp css diff dockerfile elixir go haskell hcl html java javascript js json jsx
	kotlin lua make php powershell proto py python rb ruby rust scala sh shell sql swift text toml ts tsx typescript xml yaml yml zig`)

func knownLanguage(label string) string {
	if slices.Contains(languages, label) {
		return label
	}
	return ""
}

// Inert makes a model's Markdown safe to post on GitHub or GitLab. Paragraphs, lists, tables, emphasis and code stay, and a heading
// becomes bold. No mention, reference, link, picture, HTML, suggestion or quick action stays.
// The result has to start a line, with a blank line on each side.
func Inert(markdown string) string {
	if len(markdown) > MaxLaidOut {
		return text.Fence("text", text.Printable(markdown))
	}
	return rewrite(markdown, false)
}

// InertOurs is Inert for Markdown of our own, in which others' words are already escaped. Its headings stay.
func InertOurs(markdown string) string { return rewrite(markdown, true) }

// InertLine is Inert for text within a line, such as a title or a path. Put a space or ** on each side of it.
// It is not for a table's cell or a line of HTML, where code spans do not hold.
func InertLine(s string) string {
	s = text.Line(printable(s))
	// Bold may hold code, but asterisks in code are not bold.
	masked := []byte(s)
	for _, span := range codeSpans(s) {
		copy(masked[span.start:], strings.Repeat("x", span.end-span.start))
	}
	var line spans
	done := 0
	for _, match := range bold().FindAllSubmatchIndex(masked, -1) {
		line.add(s[done:match[2]])
		line.addMarkdown("**")
		line.add(s[match[2]+2 : match[3]-2])
		line.addMarkdown("**")
		done = match[3]
	}
	line.add(s[done:])
	return escapeStart(line.String())
}

// escapeStart keeps a line from starting a block.
func escapeStart(s string) string {
	if start := strings.TrimSpace(blockStart().FindString(s)); start != "" {
		return s[:len(start)-1] + `\` + s[len(start)-1:]
	}
	return s
}

func printable(s string) string {
	return shortenBackticks(text.Printable(strings.ReplaceAll(s, "\r\n", "\n")))
}

func shortenBackticks(s string) string {
	return backticks().ReplaceAllStringFunc(s, func(run string) string { return text.Head(run, len(tooManyBackticks)-1) })
}

// FitsFence reports whether code can stand in a fence exactly as it is, with nothing that a reader could not see.
func FitsFence(code string) bool {
	return code == text.Printable(code) && !strings.Contains(code, tooManyBackticks)
}

// Fence encloses lines in a fence that none of them can close. If one looks like
// a command, the whole block is indented by a space, which Markdown takes off again.
func Fence(label string, lines []string) string {
	marks, indent := "```", ""
	for _, line := range lines {
		for strings.Contains(line, marks) {
			marks += "`"
		}
		if command().MatchString(line) {
			indent = " "
		}
	}
	return indent + strings.Join(slices.Concat([]string{marks + label}, lines, []string{marks}), "\n"+indent)
}
