// Package web draws a run as one HTML page, which has no script and loads nothing.
package web

import (
	"crypto/sha256"
	_ "embed" // for the page's template and style
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"reflect"
	"strings"
	"sync"
	"unicode"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Report is what the page is filled from: a run, and what package report says about it.
type Report struct {
	*record.Run
	Card                              view.Card
	Tone                              view.Tone
	Sections                          []Section
	Participation, Took, Tokens, Cost string
	// From Caveat to LeftOut, all is Markdown.
	Caveat, Warning, Next, Key string
	Notices, Seen, LeftOut     []string
	Replies                    []Reply
}

// Section is a figure to draw, or else Markdown.
type Section struct {
	Figure   view.Figure
	Markdown string
}

// Reply is a call in words. ModelName and State are Markdown.
type Reply struct {
	record.Call
	ModelName, State             string
	RoleName, Took, Tokens, Cost string
	Mark                         view.Mark
	// Start and Width place it on the timeline, in percent. Report.Rounds sets them.
	Start, Width float64
}

var (
	//go:embed page.html
	pageSource string
	//go:embed eval.html
	evalSource string
	//go:embed page.css
	style string
)

var page = sync.OnceValue(func() *template.Template {
	// The policy admits our own style sheet and nothing else, should any markup ever slip through.
	sum := sha256.Sum256([]byte(style))
	policy := fmt.Sprintf("default-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'", base64.StdEncoding.EncodeToString(sum[:]))
	templates := template.New("page")
	draw := func(figure view.Figure) (template.HTML, error) {
		var out strings.Builder
		err := templates.ExecuteTemplate(&out, reflect.TypeOf(figure).Name(), figure)
		return template.HTML(out.String()), err
	}
	return template.Must(templates.Funcs(template.FuncMap{
		"draw": draw, "voteBars": voteBars, "scoreTables": scoreTables,
		"policy": func() string { return policy }, "style": func() template.CSS { return template.CSS(style) },
		"markdown": renderMarkdown, "inline": renderInline, "sentence": renderSentence, "line": text.Line, "excerpt": excerptLines,
		"linkable": linkable, "capital": capitalise, "tone": toneOf, "join": strings.Join, "contains": strings.Contains, "count": text.Count,
	}).Parse(pageSource + evalSource))
})

// Write draws the page.
func Write(w io.Writer, r Report) error { return write(w, "page", r) }

func write(w io.Writer, name string, data any) error {
	var out strings.Builder
	if err := page().ExecuteTemplate(&out, name, data); err != nil {
		return err
	}
	// Only single characters go here: removing a whole escape sequence could take markup with it.
	printable := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return -1
		}
		return r
	}, out.String())
	_, err := io.WriteString(w, text.EscapeRunnerCommands(printable, func(c byte) string { return fmt.Sprintf("&#%d;", c) }))
	return err
}

const longestTitle = 160

// Title says what the run is about.
func (r Report) Title() string { return r.Topic(longestTitle) }

// LongQuestion reports whether the title leaves any of the question out.
func (r Report) LongQuestion() bool {
	return len(r.Question) > longestTitle || strings.Contains(r.Question, "\n")
}

func capitalise(s string) string {
	if s == "" || s[0] > unicode.MaxASCII {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// toneOf colours a status, a severity, a stance or a checker's answer.
func toneOf(word any) view.Tone {
	switch fmt.Sprint(word) {
	case "AGREE", "stable":
		return view.Good
	case "partial", "waiting", "running", "interrupted", "cut", "late", "medium", "UNREADABLE", "unstable":
		return view.Warn
	case "failed", "cancelled", "critical", "high", "DISAGREE":
		return view.Bad
	default:
		return ""
	}
}
