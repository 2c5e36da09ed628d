// Package report writes runs and other results in each output format. What a run came to is worked out
// by its protocol, as a view.Outcome. Nothing here reads the disk.
package report

import (
	"io"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Subject is something that the helper prints. As JSON it is itself.
type Subject interface {
	Document(view.Reader) *view.Document
}

// RunSubject is a run, with the little else that some formats show. Writers read no disk, so package app loads this.
type RunSubject struct {
	*record.Run
	// RepliedTasks are the ids of the open tasks whose replies are written, but not yet read.
	RepliedTasks []string `json:"-"`
	// MaterialText is the material as the seats saw it. Only the rounds format needs it.
	MaterialText string `json:"-"`
	// Root and Home are the project's and the user's directories, which a shared report does not name.
	Root string `json:"-"`
	Home string `json:"-"`
}

// outcome asks the run's protocol for its view. A run of a protocol that only a later release knows still shows its replies.
func (s RunSubject) outcome() view.Outcome {
	if p, known := registry.Find(s.Protocol); known {
		return p.View(s.Run)
	}
	return view.Outcome{
		Headline: "unknown protocol", Tone: view.Warn,
		Sections: []view.Section{view.Appendix(func(p *view.Page) { p.Replies("Replies", s.Calls) })},
	}
}

// Print writes any subject in a format. Some formats are for runs only.
func Print(w io.Writer, format string, subject Subject, reader view.Reader) (err error) {
	run, isRun := subject.(RunSubject)
	evaluation, isEval := subject.(Eval)
	switch {
	case format == "json":
		return WriteJSON(w, subject)
	case format == "toon":
		return writeTOON(w, subject, reader)
	case format == "brief" && isRun && run.Dir != "" && !run.Unreported: // a run that was not kept has no report to point to
		_, err = io.WriteString(w, subject.Document(reader).Brief(reader))
	case format == "markdown" && isRun && (reader.Shared || reader.IsPerson() && run.Status.Final()):
		_, err = io.WriteString(w, subject.Document(view.Anyone).Inert())
	case format == "brief" || format == "markdown":
		_, err = io.WriteString(w, subject.Document(reader).Markdown())
	case format == "html" && isEval:
		return evaluation.writeHTML(w)
	case runFormats[format] != nil && isRun:
		return runFormats[format](w, run)
	default:
		return fault.New(fault.BadArg, "this cannot be shown as %q", format).Hint("use --format markdown, json or toon")
	}
	return err
}

// WriteJSON prints a value as JSON that neither a terminal nor a CI runner takes for a command.
func WriteJSON(w io.Writer, value any) error { return record.Encode(text.JSONWriter{To: w}, value) }

var runFormats = map[string]func(io.Writer, RunSubject) error{
	"html": writeHTML, "sarif": writeSARIF, "github": writeGitHub, "codequality": writeCodeQuality, "rounds": writeRounds,
}
