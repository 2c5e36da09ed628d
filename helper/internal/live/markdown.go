package live

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"charm.land/glamour/v2"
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
	// leastTypesetWidth leaves room for a word beside a list's indents.
	leastTypesetWidth = 16
)

// typeset turns anybody's Markdown into lines of at most width cells, each of which ends its own styles.
// What cannot be laid out is shown as it was written.
func typeset(markdown string, width int, theme Theme) (lines []string) {
	markdown = printable(markdown)
	defer func() {
		if recover() != nil {
			lines = verbatim(markdown, width)
		}
	}()
	escaped, depth := keepAsText(markdown)
	if depth > deepestNesting || width < leastTypesetWidth {
		return verbatim(markdown, width)
	}
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(theme.markdownStyle()), glamour.WithWordWrap(width))
	if err != nil {
		return verbatim(markdown, width)
	}
	rendered, err := renderer.Render(escaped)
	if err != nil {
		return verbatim(markdown, width)
	}
	for line := range strings.SplitSeq(rendered, "\n") {
		if line = tidy(line, theme != Plain); line != "" || len(lines) > 0 {
			lines = append(lines, strings.Split(ansi.Hardwrap(line, width, true), "\n")...)
		}
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// printable also expands tabs, whose width depends on where a panel stands.
func printable(s string) string { return strings.ReplaceAll(text.Printable(s), "\t", "    ") }

func verbatim(s string, width int) []string {
	return strings.Split(ansi.Wrap(strings.Trim(printable(s), "\n"), max(width, 2), ""), "\n")
}

var (
	// inProse are the escapes that glamour does not know, and the entities that may stand for control characters.
	inProse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[\\&~]|&(amp;)*#[xX]?[[:xdigit:]]+;?`) })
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
