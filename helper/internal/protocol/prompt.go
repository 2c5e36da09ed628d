package protocol

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"text/template"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

//go:embed prompts/*.md
var promptFiles embed.FS

// Prompts is a set of prompt templates, parsed on first use. A template is filled in
// one pass, so "{{…}}" in a diff or an answer stays as it is.
type Prompts func() *template.Template

// LoadPrompts returns the templates in the prompts folder of files, together with those of this package's common.md.
func LoadPrompts(files fs.FS) Prompts {
	return sync.OnceValue(func() *template.Template {
		funcs := template.FuncMap{"fence": func(s string) string { return text.Fence("text", s) }, "code": text.Code}
		common := template.Must(template.New("").Funcs(funcs).ParseFS(promptFiles, "prompts/common.md"))
		return template.Must(common.ParseFS(files, "prompts/*.md"))
	})
}

// Render fills in the template with this name. It panics if there is none or the data does not fit it, which is a bug.
func (p Prompts) Render(name string, data any) string {
	var out strings.Builder
	if err := p().ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return strings.Trim(out.String(), "\n")
}

// prompts are those of the protocols in this package.
var prompts = LoadPrompts(promptFiles)

// NewTurn builds a turn from the template named task. Its prompt is complete, since no seat remembers anything between calls.
func (s *Session) NewTurn(task string, data any) engine.Turn {
	turn := engine.Turn{
		Prompt: provider.Prompt{System: prompts.Render("system", struct{ MarksClaims bool }{s.marksClaims()}), Task: s.prompts.Render(task, data)},
		Access: s.Request.Access, Reused: s.reused,
	}
	s.SetContext(&turn, s.Context)
	return turn
}

// marksClaims reports whether the asker has marked claims as checked or not, so that seats need the marks explained.
func (s *Session) marksClaims() bool {
	return strings.Contains(s.Context.Text, "OBSERVED") || strings.Contains(s.Context.Text, "NOT VERIFIED")
}

// Speaker is what the "speaker" and "length" templates tell a seat about itself.
type Speaker struct {
	Role      record.Role
	Verbosity request.Verbosity
	// Earlier is the letter of the seat's own answers in the run that this one follows.
	Earlier string
}

// SpeakerFor describes a seat to itself.
func (s *Session) SpeakerFor(seat record.Seat) Speaker {
	return Speaker{Role: seat.Role, Verbosity: s.Request.Verbosity, Earlier: ownLetter(s.History, seat)}
}

// ReplyTurn builds a turn that shows a seat its own answer and the others'. The template gets .Own, .Others and .Speaker.
func (s *Session) ReplyTurn(task string, answers Responses, seat record.Seat) engine.Turn {
	own, others := answers.split(seat.ID)
	turn := s.NewTurn(task, struct {
		Own     Response
		Others  Responses
		Speaker Speaker
	}{own, others, s.SpeakerFor(seat)})
	turn.Shown = slices.Insert(others, 0, own).Labels()
	return turn
}
