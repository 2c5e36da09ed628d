package live

import (
	"html"
	"slices"
	"strings"

	"charm.land/glamour/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	source "github.com/yuin/goldmark/text"

	"claude-council/helper/internal/text"
)

const (
	// deepestNesting bounds quotes and lists within each other: glamour wraps every level anew.
	deepestNesting = 16
	// mostFences bounds the code blocks in a piece: looking for an unknown language takes milliseconds.
	mostFences = 400
	// leastTypesetWidth leaves room for a word beside a list's indents.
	leastTypesetWidth = 16
)

// typeset turns anybody's Markdown into lines, each of which ends its own styles. Tables are
// fitted to the width, and the rest is left for hang. What cannot be laid out stays as it was written.
func typeset(markdown string, width int, theme Theme) (lines []string) {
	defer func() {
		if recover() != nil || lines == nil {
			lines = verbatim(markdown)
		}
	}()
	escaped, depth := keepAsText(printable(markdown))
	if depth > deepestNesting || strings.Count(markdown, "```")+strings.Count(markdown, "~~~") > mostFences || width < leastTypesetWidth {
		return nil
	}
	return fitTables(render(escaped, theme), width)
}

// render does not wrap, because glamour would stretch a small table, and put a list's text under its bullets.
func render(markdown string, theme Theme) (lines []string) {
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(theme.markdownStyle()), glamour.WithWordWrap(0))
	if err != nil {
		return nil
	}
	rendered, err := renderer.Render(markdown)
	if err != nil {
		return nil
	}
	for line := range strings.SplitSeq(rendered, "\n") {
		if line = tidy(line, theme != Plain); line != "" || len(lines) > 0 {
			lines = append(lines, line)
		}
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// margin is a line's indentation and quote bars, and then its bullet or number.
var margin = text.Pattern(`^([ │]*)(• |\d{1,4}\. |\[[x ]\] )?`)

// hang wraps a line to at most width cells, with the rest under its first word.
func hang(line string, width int) (lines []string) {
	if ansi.StringWidth(line) <= width {
		return []string{line}
	}
	found := margin().FindStringSubmatch(ansi.Strip(line))
	first, indent := found[0], ansi.StringWidth(found[0])
	under := found[1] + strings.Repeat(" ", ansi.StringWidth(found[2]))
	if indent > width/2 {
		first, under, indent = "", "", 0
	}
	room := max(width-indent, 2)
	// Wrap alone can overshoot by a hyphen or a wide character.
	wrapped := ansi.Hardwrap(ansi.Wrap(ansi.TruncateLeft(line, indent, ""), room, ""), room, true)
	for rest := range strings.SplitSeq(lipgloss.Wrap(wrapped, 0, ""), "\n") { // which only carries the styles over
		lines, first = append(lines, first+rest), under
	}
	return lines
}

// printable also expands tabs, whose width depends on where a panel stands.
func printable(s string) string { return strings.ReplaceAll(text.Printable(s), "\t", "    ") }

func verbatim(s string) []string { return strings.Split(strings.Trim(printable(s), "\n"), "\n") }

var (
	// inProse are the escapes that glamour does not know, and the entities that may stand for control characters.
	inProse = text.Pattern(`\\[\\&~]|&(amp;)*#[xX]?[[:xdigit:]]+;?`)
	inHTML  = strings.NewReplacer("&", "&amp;", "<", "&lt;")
	inCode  = strings.NewReplacer("&", "&amp;")
)

func escapeProse(prose string) string {
	return inProse().ReplaceAllStringFunc(prose, func(found string) string {
		meant := html.UnescapeString(strings.ReplaceAll(found, "amp;", ""))
		switch {
		case found == `\&`:
			return "&amp;"
		case found == `\~`:
			return "&#126;"
		case text.Printable(meant) != meant || strings.ContainsAny(meant, "\n\t"):
			return "\uFFFD"
		default:
			return found
		}
	})
}

// keepAsText escapes what glamour would drop or decode: anything like a tag, such as
// Vec<String>, and entities. It also measures how deep the blocks are nested.
func keepAsText(markdown string) (escaped string, deepest int) {
	type span struct {
		source.Segment
		escape func(string) string
	}
	var spans []span
	add := func(segments *source.Segments, escape func(string) string) {
		for i := range segments.Len() {
			spans = append(spans, span{segments.At(i), escape})
		}
	}
	depth := 0
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(source.NewReader([]byte(markdown)))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			depth--
			return ast.WalkContinue, nil
		}
		depth++
		deepest = max(deepest, depth)
		switch node := node.(type) {
		case *ast.RawHTML:
			add(node.Segments, inHTML.Replace)
		case *ast.HTMLBlock:
			add(node.Lines(), inHTML.Replace)
			if node.HasClosure() {
				spans = append(spans, span{node.ClosureLine, inHTML.Replace})
			}
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			add(node.Lines(), strings.Clone)
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				spans = append(spans, span{node.Segment, inCode.Replace})
			}
		}
		return ast.WalkContinue, nil
	})
	slices.SortFunc(spans, func(a, b span) int { return a.Start - b.Start })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		out.WriteString(escapeProse(markdown[done:s.Start]) + s.escape(markdown[s.Start:s.Stop]))
		done = s.Stop
	}
	return out.String() + escapeProse(markdown[done:]), deepest
}

// tidy takes the padding off a rendered line, and every control sequence but styles and links to the web.
func tidy(line string, styled bool) string {
	var out strings.Builder
	var state byte
	// end follows the last visible character. Whatever is open there has to be closed.
	var end int
	var inStyle, inLink, endsInStyle, endsInLink bool
	for line != "" {
		sequence, width, n, next := ansi.DecodeSequence(line, state, nil)
		line, state = line[max(n, 1):], next
		switch {
		case text.Printable(sequence) == sequence && sequence != "\t":
			out.WriteString(sequence)
			if sequence != " " && (width > 0 || end > 0) {
				end, endsInStyle, endsInLink = out.Len(), inStyle, inLink
			}
		case !styled:
		case strings.HasPrefix(sequence, "\x1b[") && strings.Trim(sequence[2:], "0123456789;:") == "m":
			if resets := sequence == ansi.ResetStyle || sequence == "\x1b[0m"; inStyle || !resets {
				out.WriteString(sequence)
				inStyle = !resets
			}
		case strings.HasPrefix(sequence, "\x1b]8;"):
			_, address, _ := strings.Cut(strings.TrimSuffix(sequence[len("\x1b]8;"):], "\a"), ";")
			if isWebAddress(address) {
				out.WriteString(ansi.SetHyperlink(address))
			} else if inLink {
				out.WriteString(ansi.ResetHyperlink())
			}
			inLink = isWebAddress(address)
		}
	}
	tidied := out.String()[:end]
	if endsInLink {
		tidied += ansi.ResetHyperlink()
	}
	if endsInStyle {
		tidied += ansi.ResetStyle
	}
	return tidied
}

func isWebAddress(address string) bool {
	return (strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")) &&
		!strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' || r > '~' })
}
