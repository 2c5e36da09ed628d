package view

import (
	"fmt"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// Annotations is a review as the SARIF and GitHub formats show it.
type Annotations struct {
	Outcome record.Outcome
	// Summary states the outcome and its grounds.
	Summary Annotation
	// Findings leaves out those that are fixed, and those in Dismissed.
	Findings, Dismissed []FindingAnnotation
	// Salvaged are the blockers from replies that could not be read. Details repeats them.
	Salvaged []Annotation
	// Details say what the outcome and the findings do not, such as which judge was missing.
	Details []Annotation
}

// Level is how serious an annotation is, in SARIF's words.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Note    Level = "note"
)

// Annotation is a message about a run, or about a place in the code.
type Annotation struct {
	Level Level
	// Place has only the parts that are known to hold for the files as they are now.
	Place   record.Place
	Message string
}

// FindingAnnotation is the annotation of a finding.
type FindingAnnotation struct {
	Annotation
	Finding record.Finding
}

// Annotatef makes a one-line annotation that has no place.
func Annotatef(level Level, format string, args ...any) Annotation {
	return Annotation{Level: level, Message: text.Line(fmt.Sprintf(format, args...))}
}

// OnDisk reports whether an attachment is a file that an annotation can point to, unlike a note or piped text.
func OnDisk(file material.File) bool {
	return file.Kind == material.KindDiff || file.Kind == material.KindFile
}
