package markdown

import (
	"fmt"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"claude-council/helper/internal/text"
)

// inertParser leaves the definitions of reference links in the text, where an unused one would otherwise be lost.
var inertParser = sync.OnceValue(func() parser.Parser { return newParser(false, nil) })

// rewriter writes parsed Markdown out again, with only the markup that is harmless.
type rewriter struct {
	source        []byte
	keepsHeadings bool
}

func rewrite(markdown string, keepsHeadings bool) string {
	r := rewriter{[]byte(printable(markdown)), keepsHeadings}
	return r.blocks(inertParser().Parse(source.NewReader(r.source)))
}

func (r rewriter) blocks(parent ast.Node) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		block := r.block(node)
		switch {
		case block == "" || out.Len() == 0:
		case node.PreviousSibling().Kind() == ast.KindTextBlock && text.HasAnyPrefix(block, "- ", "1. "):
			out.WriteString("\n") // a list within a tight list
		default:
			out.WriteString("\n\n")
		}
		out.WriteString(block)
	}
	return out.String()
}

func (r rewriter) block(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		title := strings.Join(r.lines(node, !r.keepsHeadings), " ")
		switch {
		case title == "":
			return ""
		case r.keepsHeadings:
			return strings.Repeat("#", node.Level) + " " + title
		}
		return "**" + title + "**"
	case *ast.ThematicBreak:
		return "***"
	case *ast.Blockquote:
		return Quote(r.blocks(node))
	case *ast.List:
		return r.list(node)
	case *ast.FencedCodeBlock:
		return r.code(node, strings.ToLower(string(node.Language(r.source))))
	case *ast.CodeBlock:
		return r.code(node, "")
	case *gfm.Table:
		return r.table(node)
	}
	lines := r.lines(node, false)
	for i, line := range lines {
		lines[i] = escapeStart(line)
	}
	return strings.Join(lines, "\n")
}

// Quote puts Markdown in a block quote.
func Quote(markdown string) string { return prefixLines("> ", "> ", markdown) }

func prefixLines(first, others, block string) string {
	var out strings.Builder
	for line := range strings.Lines(block) {
		if line == "\n" {
			first = strings.TrimRight(first, " ")
		}
		out.WriteString(first + line)
		first = others
	}
	return out.String()
}

func (r rewriter) list(list *ast.List) string {
	const largestNumber = 999_999_999
	var items []string
	for item, n := list.FirstChild(), list.Start; item != nil; item, n = item.NextSibling(), n+1 {
		marker := "- "
		if list.IsOrdered() {
			marker = fmt.Sprintf("%d. ", min(n, largestNumber))
		}
		if content := r.blocks(item); content != "" {
			items = append(items, prefixLines(marker, strings.Repeat(" ", len(marker)), content))
		}
	}
	if list.IsTight {
		return strings.Join(items, "\n")
	}
	return strings.Join(items, "\n\n")
}

func (r rewriter) code(node ast.Node, label string) string {
	return Fence(knownLanguage(label), strings.Split(strings.TrimSuffix(string(node.Lines().Value(r.source)), "\n"), "\n"))
}

// pipe matches one in a cell, which has to be escaped even in code.
var pipe = text.Pattern(`\\?\|`)

func (r rewriter) table(table *gfm.Table) string {
	var rows []string
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, pipe().ReplaceAllString(strings.Join(r.lines(cell, false), " "), `\|`))
		}
		rows = append(rows, "| "+strings.Join(cells, " | ")+" |")
		if len(rows) == 1 {
			rows = append(rows, strings.Repeat("| --- ", len(cells))+"|")
		}
	}
	return strings.Join(rows, "\n")
}

// lines rewrites the text of a paragraph, heading or cell. A link or a picture becomes its words, and then its address.
func (r rewriter) lines(block ast.Node, dropsEmphasis bool) (lines []string) {
	var line spans
	// The parser splits words at some marks, and a live word is known only as a whole.
	var words strings.Builder
	endWords := func() {
		line.addWords(strings.ReplaceAll(printable(words.String()), "\n", " "))
		words.Reset()
	}
	endLine := func() {
		endWords()
		if done := line.String(); done != "" {
			lines = append(lines, done)
		}
		line = spans{}
	}
	addAddress := func(entering bool, address, title []byte) {
		if !entering {
			words.WriteString(" (" + strings.TrimSpace(string(address)+" "+string(title)) + ")")
		}
	}
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Link:
			addAddress(entering, node.Destination, node.Title)
		case *ast.Image:
			addAddress(entering, node.Destination, node.Title)
		case *ast.Emphasis:
			if !dropsEmphasis {
				endWords()
				line.addMarkdown(strings.Repeat("*", node.Level))
			}
		case *ast.AutoLink:
			if entering {
				words.Write(node.Label(r.source))
			}
		case *ast.CodeSpan:
			if entering {
				endWords()
				line.addCode(r.codeOf(node))
			}
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if entering {
				words.WriteString(unescape(string(node.Value(r.source))))
			} else if node.SoftLineBreak() || node.HardLineBreak() {
				endLine()
			}
		}
		return ast.WalkContinue, nil
	})
	endLine()
	return lines
}

func (r rewriter) codeOf(span *ast.CodeSpan) string {
	var code strings.Builder
	for node := span.FirstChild(); node != nil; node = node.NextSibling() {
		if part, ok := node.(*ast.Text); ok {
			code.Write(part.Value(r.source))
		}
	}
	return strings.TrimSpace(code.String())
}

var escaped = text.Pattern(`\\[[:punct:]]|&#?\w+;`)

// unescape turns escapes and entities into the characters that they stand for.
func unescape(s string) string {
	return escaped().ReplaceAllStringFunc(s, func(match string) string {
		if match[0] == '\\' {
			return match[1:]
		}
		return string(util.ResolveEntityNames(util.ResolveNumericReferences([]byte(match))))
	})
}
