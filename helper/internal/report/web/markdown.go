package web

import (
	"bytes"
	"html/template"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"claude-council/helper/internal/text"
)

// longestMarkdown is far above any real answer. Parsing can take quadratic time, so longer text is shown as it is.
const longestMarkdown = 64 << 10

// markdown renders a model's text. Nothing in it can become a tag, load anything, or pass for a heading of the page.
func markdown(source string) template.HTML {
	source = text.Printable(source)
	var out bytes.Buffer
	if len(source) > longestMarkdown || converter().Convert([]byte(source), &out) != nil {
		return template.HTML("<pre>" + template.HTMLEscapeString(source) + "</pre>")
	}
	return template.HTML(out.String())
}

var converter = sync.OnceValue(func() goldmark.Markdown {
	// A parser that knows no HTML reads Vec<T> and <script> alike, as text.
	without := func(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Linkify,
		),
		goldmark.WithRendererOptions(html.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(tamed{}, 0))),
	)
})

// tamed renders the nodes that could reach beyond the text.
type tamed struct{}

func (tamed) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindHeading, renderHeading)
	r.Register(ast.KindLink, renderLink)
	r.Register(ast.KindImage, renderLink)
	r.Register(ast.KindAutoLink, renderLink)
}

func renderHeading(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	tag := "</h5>\n"
	if entering {
		tag = "<h5>"
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}

// renderLink makes a link of an image too, and plain text of any address that is not for the web or for mail.
func renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var address, label string
	switch n := node.(type) {
	case *ast.Link:
		address = string(util.URLEscape(n.Destination, true))
	case *ast.Image:
		address, label = string(util.URLEscape(n.Destination, true)), "Image: "
		if !n.HasChildren() {
			label += address
		}
	case *ast.AutoLink:
		address, label = string(n.URL(source)), string(n.Label(source))
		if n.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + address
		}
	}
	escaped := template.HTMLEscapeString(address)
	var markup string
	switch {
	case entering && linkable(address):
		markup = `<a href="` + escaped + `" rel="noreferrer">` + template.HTMLEscapeString(label)
	case entering:
		markup = template.HTMLEscapeString(label)
	case linkable(address):
		markup = "</a>"
	case !strings.HasSuffix(label, address):
		markup = " (" + template.HTMLEscapeString(text.Clip(address, 200)) + ")"
	}
	_, err := w.WriteString(markup)
	return ast.WalkContinue, err
}

func linkable(address string) bool {
	return slices.ContainsFunc([]string{"http://", "https://", "mailto:"}, func(scheme string) bool {
		return strings.HasPrefix(strings.ToLower(address), scheme)
	})
}

// inline renders one line of Markdown without a paragraph around it.
func inline(source string) template.HTML {
	rendered := strings.TrimSpace(string(markdown(text.Line(source))))
	if inner, isParagraph := strings.CutPrefix(rendered, "<p>"); isParagraph {
		return template.HTML(strings.TrimSuffix(inner, "</p>"))
	}
	return template.HTML(template.HTMLEscapeString(source))
}
