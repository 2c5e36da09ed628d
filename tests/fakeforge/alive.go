package fakeforge

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	source "github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
)

// Effect is something in a comment that the forge does not show as plain text.
type Effect struct {
	Kind EffectKind
	Text string
}

// EffectKind is a way in which text comes alive.
type EffectKind string

// The kinds of effect. An HTML comment, which shows nothing, is none.
const (
	Mention     EffectKind = "mention"
	Reference   EffectKind = "reference"
	Picture     EffectKind = "picture"
	Link        EffectKind = "link"
	HTML        EffectKind = "html"
	QuickAction EffectKind = "quick action"
)

var (
	markdown = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(htmlrenderer.WithUnsafe()))

	mention      = regexp.MustCompile(`(?:^|\W)(@\w[\w/-]*)`)
	hubReference = regexp.MustCompile(`(?i)(?:^|\W)((?:[\w.-]+/[\w.-]+)?#\d+|GH-\d+)\b`)
	labReference = regexp.MustCompile(`(?:^|\W)((?:[\w.-]+/[\w.-]+)?[#!]\d+)\b`)
	issueURL     = regexp.MustCompile(`/(issues|pull|merge_requests)/\d+`)
	htmlComment  = regexp.MustCompile(`(?s)<!--.*?-->`)
	htmlTag      = regexp.MustCompile(`<([A-Za-z][\w-]*)`)
	quickAction  = regexp.MustCompile(`(?i)^/(approve|assign|assign_reviewer|award|cc|close|draft|label|lock|merge|milestone|react|ready|rebase|reopen|shrug|spend|subscribe|target_branch|title|todo|unapprove|unassign|unlabel)(\s|$)`)
)

// effects looks for mentions and references in the rendered page, as the forges do, so a backslash or an entity does not hide one.
func effects(kind Kind, body string) (found []Effect) {
	src := []byte(body)
	document := markdown.Parser().Parse(source.NewReader(src))
	walk(document, func(node ast.Node) {
		var raw []byte
		switch node := node.(type) {
		case *ast.RawHTML:
			raw = node.Segments.Value(src)
		case *ast.HTMLBlock:
			if raw = node.Lines().Value(src); node.HasClosure() {
				raw = slices.Concat(raw, node.ClosureLine.Value(src))
			}
		}
		for _, tag := range htmlTag.FindAllSubmatch(htmlComment.ReplaceAll(raw, nil), -1) {
			found = append(found, Effect{HTML, string(tag[1])})
		}
	})
	var rendered bytes.Buffer
	check(markdown.Renderer().Render(&rendered, src, document))
	page, err := html.Parse(&rendered)
	check(err)
	return append(found, pageEffects(kind, page)...)
}

func pageEffects(kind Kind, node *html.Node) (found []Effect) {
	attribute := func(name string) string {
		if a := find(node.Attr, func(a html.Attribute) bool { return a.Key == name }); a != nil {
			return a.Val
		}
		return ""
	}
	switch {
	case node.Type == html.TextNode:
		for _, match := range mention.FindAllStringSubmatch(node.Data, -1) {
			found = append(found, Effect{Mention, match[1]})
		}
		for _, match := range pick(kind, hubReference, labReference).FindAllStringSubmatch(node.Data, -1) {
			found = append(found, Effect{Reference, match[1]})
		}
	case node.Data == "img":
		return []Effect{{Picture, attribute("src")}}
	case node.Data == "a" && issueURL.MatchString(attribute("href")):
		return []Effect{{Reference, attribute("href")}}
	case node.Data == "a":
		found = []Effect{{Link, attribute("href")}}
	case node.Data == "code", node.Data == "pre":
		return nil
	}
	for child := range node.ChildNodes() {
		found = append(found, pageEffects(kind, child)...)
	}
	return found
}

// runQuickActions takes GitLab's commands out of a note: the lines of top-level paragraphs that begin with one.
func runQuickActions(body string) (rest string, found []Effect) {
	src := []byte(strings.ReplaceAll(body, "\r", ""))
	kept := 0
	for block := markdown.Parser().Parse(source.NewReader(src)).FirstChild(); block != nil; block = block.NextSibling() {
		for i := 0; block.Kind() == ast.KindParagraph && i < block.Lines().Len(); i++ {
			if line := block.Lines().At(i); quickAction.Match(line.Value(src)) {
				found = append(found, Effect{QuickAction, strings.TrimSpace(string(line.Value(src)))})
				rest, kept = rest+string(src[kept:line.Start]), line.Stop
			}
		}
	}
	return strings.TrimRight(rest+string(src[kept:]), " \n"), found
}

// Suggestion is a fenced block that the forge offers to apply. Label is all that follows the opening fence.
type Suggestion struct{ Label, Code string }

// Suggestions are those in a comment.
func Suggestions(body string) (found []Suggestion) {
	src := []byte(body)
	walk(markdown.Parser().Parse(source.NewReader(src)), func(node ast.Node) {
		if fence, isFence := node.(*ast.FencedCodeBlock); isFence && bytes.HasPrefix(fence.Language(src), []byte("suggestion")) {
			found = append(found, Suggestion{string(fence.Language(src)), string(fence.Lines().Value(src))})
		}
	})
	return found
}

func walk(node ast.Node, visit func(ast.Node)) {
	visit(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

// publish records what a caller's text sets off, and returns the text that the forge keeps.
func (c *call) publish(body string) string {
	var commands []Effect
	if c.forge.Kind == GitLab {
		body, commands = runQuickActions(body)
	}
	c.forge.state.alive = slices.Concat(c.forge.state.alive, commands, effects(c.forge.Kind, body))
	return body
}
