// Package markdown parses models' Markdown in time and memory that are in proportion to its length.
// Markup past a limit stays in the text as it was written. The package also makes Markdown inert, for a pull request.
package markdown

import (
	"bytes"
	"reflect"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// maxDepth bounds quotes and lists within each other. A list counts twice, with its item.
	maxDepth = 24
	// maxMarks bounds the marks in one paragraph or cell, since each may search all the rest for its partner.
	maxMarks = 500
	// maxEscapedPipes bounds those in all tables, since goldmark compares each with every other.
	maxEscapedPipes = 2000
	// maxLinkGrowth is how many times longer than the text its links' addresses may be, as references repeat them.
	maxLinkGrowth = 8
)

// NewParser returns a parser for CommonMark with tables. Unless html is set, it reads Vec<T> and <script> alike as text.
func NewParser(html bool) parser.Parser {
	return newParser(html, parser.DefaultParagraphTransformers())
}

func newParser(html bool, paragraphs []util.PrioritizedValue) parser.Parser {
	var blocks, inlines []util.PrioritizedValue
	for _, p := range parser.DefaultBlockParsers() {
		if sameType(p, parser.NewBlockquoteParser()) || sameType(p, parser.NewListParser()) {
			p.Value = depthLimit{p.Value.(parser.BlockParser)}
		}
		if html || !sameType(p, parser.NewHTMLBlockParser()) {
			blocks = append(blocks, p)
		}
	}
	for _, p := range parser.DefaultInlineParsers() {
		if html || !sameType(p, parser.NewRawHTMLParser()) {
			inlines = append(inlines, p)
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(append(inlines, util.Prioritized(markLimit{}, -1))...),
		parser.WithParagraphTransformers(append(paragraphs, util.Prioritized(tableLimit{}, 200))...),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0), util.Prioritized(linkLimit{}, 1)),
	)
}

func sameType(p util.PrioritizedValue, other any) bool {
	return reflect.TypeOf(p.Value) == reflect.TypeOf(other)
}

// depthLimit opens no container past maxDepth.
type depthLimit struct{ parser.BlockParser }

func (d depthLimit) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	// A list holds only items, and its parser has to see each of them.
	if depth > maxDepth && parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	return d.BlockParser.Open(parent, reader, pc)
}

// markLimit runs before the other inline parsers. Past maxMarks, it takes the rest of the line as plain text.
type markLimit struct{}

type markCount struct {
	block ast.Node
	marks int
}

var markCountKey = parser.NewContextKey()

func (markLimit) Trigger() []byte { return []byte("*_~`![]<(") }

func (markLimit) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	count := pc.ComputeIfAbsent(markCountKey, func() any { return new(markCount) }).(*markCount)
	if count.block != block {
		*count = markCount{block: block}
	}
	count.marks++
	if count.marks <= maxMarks {
		return nil
	}
	line, segment := reader.PeekLine()
	length := len(bytes.TrimRight(line, " \t\n"))
	reader.Advance(length)
	return ast.NewRawTextSegment(segment.WithStop(segment.Start + length))
}

// tableLimit parses tables, except one that would have more cells than bytes: short rows are padded to the header's length.
type tableLimit struct{}

var escapedPipesKey = parser.NewContextKey()

func (tableLimit) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	escaped := pc.ComputeIfAbsent(escapedPipesKey, func() any { return new(int) }).(*int)
	lines, columns, size := paragraph.Lines(), 0, 0
	for i := range lines.Len() {
		segment := lines.At(i)
		line := segment.Value(reader.Source())
		columns, size = max(columns, bytes.Count(line, []byte("|"))), size+len(line)
		*escaped += bytes.Count(line, []byte(`\|`))
	}
	if columns*lines.Len() <= size && *escaped <= maxEscapedPipes {
		extension.NewTableParagraphTransformer().Transform(paragraph, reader, pc)
	}
}

// linkLimit replaces links by their text once their addresses pass maxLinkGrowth.
type linkLimit struct{}

func (linkLimit) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	var excess []ast.Node
	room := maxLinkGrowth * len(reader.Source())
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if size := addressSize(node); entering && size > 0 {
			room -= size
			if room < 0 {
				excess = append(excess, node)
			}
		}
		return ast.WalkContinue, nil
	})
	for _, link := range excess {
		parent := link.Parent()
		for link.HasChildren() {
			parent.InsertBefore(parent, link, link.FirstChild())
		}
		parent.RemoveChild(parent, link)
	}
}

func addressSize(node ast.Node) int {
	switch node := node.(type) {
	case *ast.Link:
		return len(node.Destination)
	case *ast.Image:
		return len(node.Destination)
	default:
		return 0
	}
}
