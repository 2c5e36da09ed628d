package report

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/codebase"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// backgroundLine says what the seats were shown of the project unasked, or is "".
func backgroundLine(background []material.Shown) string {
	parts, bytes := backgroundParts(background)
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprintf("As background, %s: %s", byteSize(bytes), strings.Join(parts, "; "))
}

// Saw says in a line of Markdown what a question's seats were shown. If that was none of a repository's code, it says how to change that.
func Saw(run *record.Run, inRepo bool) string {
	var parts, attached, added, lookedUp []string
	hasCode := slices.ContainsFunc(run.Material.Background, func(s material.Shown) bool { return s.Kind == material.KindFile })
	for _, f := range run.Material.Files {
		hasCode = hasCode || f.Kind == material.KindFile || f.Kind == material.KindDiff
		if f.Reason == material.AddedInDebate {
			added = append(added, text.Code(f.Path))
		} else {
			attached = append(attached, text.Code(f.Path))
		}
	}
	if run.Request.Image != "" {
		attached = append(attached, text.Code(run.Request.Image))
	}
	if len(attached) > 0 {
		parts = append(parts, someOf(attached))
	}
	background, _ := backgroundParts(run.Material.Background)
	parts = append(parts, background...)
	if len(added) > 0 {
		parts = append(parts, someOf(slice.Unique(added))+", "+material.AddedInDebate)
	}
	for _, l := range run.LookUps {
		lookedUp = append(lookedUp, slice.Map(l.Shown, func(s material.Shown) string { return text.Code(s.Path) })...)
	}
	switch {
	case len(lookedUp) > 0:
		parts = append(parts, "what they looked up in "+someOf(slice.Unique(lookedUp)))
	case !inRepo:
	case run.Material.General && len(added) == 0:
		parts = append(parts, "no code of this project, since the question seems general (add --auto-context to include the project)")
	case !hasCode:
		parts = append(parts, "no code of the project (--file attaches some)")
	}
	return strings.Join(parts, "; ")
}

// TakenAsGeneral warns that a question about "we" or "our" goes without the project's code. For any other run it is "".
func TakenAsGeneral(question string, m material.Manifest) string {
	added := slices.ContainsFunc(m.Files, func(f material.File) bool { return f.Reason == material.AddedInDebate })
	if !m.General || added || !codebase.SaysWe(question) {
		return ""
	}
	return "This is taken as a general question, so the models see none of your project. `--auto-context` brings its code."
}

func backgroundParts(background []material.Shown) (parts []string, bytes int) {
	paths := map[material.Kind][]string{}
	for _, shown := range background {
		paths[shown.Kind], bytes = append(paths[shown.Kind], text.Code(shown.Path)), bytes+shown.Bytes
	}
	if files := paths[material.KindFile]; len(files) > 0 {
		parts = append(parts, "code from "+someOf(files))
	}
	if rules := paths[material.KindRules]; len(rules) > 0 {
		parts = append(parts, "the rules in "+someOf(rules))
	}
	if len(paths[material.KindMap]) > 0 {
		parts = append(parts, "a map of the project")
	}
	if messages := paths[material.KindMessage]; len(messages) > 0 {
		parts = append(parts, text.Count(len(messages), "commit message"))
	}
	if len(paths[material.KindPull]) > 0 {
		parts = append(parts, "the pull request's description and threads")
	}
	return parts, bytes
}

func someOf(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// lookUpLines has a line for each seat that looked something up.
func lookUpLines(run *record.Run) (lines []string) {
	for _, seat := range run.Seats {
		var requests []string
		for _, l := range run.LookUps {
			request := text.Code(text.Clip(l.Request, 60))
			if len(l.Shown) == 0 {
				request += " (no code shown)"
			}
			if l.Seat == seat.ID && !slices.Contains(requests, request) {
				requests = append(requests, request)
			}
		}
		if len(requests) > 0 {
			lines = append(lines, fmt.Sprintf("Looked up by %s: %s", view.Plain(seat.ID), strings.Join(requests, ", ")))
		}
	}
	return lines
}
