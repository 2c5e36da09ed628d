// Package material gathers the files, diffs and notes that seats are shown:
// within a budget, without secrets, and with a manifest of what was left out.
package material

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Kind is where a piece of material came from.
type Kind string

// The kinds of material.
const (
	KindFile Kind = "file"
	// KindDiff is the unified diff of one file.
	KindDiff    Kind = "diff"
	KindCommand Kind = "command"
	// KindNote is standard input, or the context that a host wrote.
	KindNote Kind = "note"
	// KindRules, KindMap and KindMessage are only found in the background.
	KindMap     Kind = "map"
	KindRules   Kind = "rules"
	KindMessage Kind = "message"
	// KindPull is background too: what people wrote on a pull request.
	KindPull Kind = "pull"
)

// Material is what seats are shown. A run freezes it at the start.
type Material struct {
	Items    []Item   `json:"items"`
	Manifest Manifest `json:"manifest"`
	Warnings []string `json:"-"`
	// Review is nil unless the material was gathered for a review.
	Review *ReviewFacts `json:"review,omitempty"`
	// Sources lets a follow-up read the material again.
	Sources Sources `json:"sources,omitzero"`
	// Background is shown after the items, and is the first to give way. The best of a part comes first.
	Background []Excerpt `json:"background,omitempty"`
	// LookUps is nil unless seats may ask to see more of the project.
	LookUps *LookUpTerms `json:"look_ups,omitempty"`
	// movedTo has the line at which each range of lines of the run that this one follows now starts.
	movedTo map[place]int
}

// Item is one piece of material, decoded and redacted.
type Item struct {
	Kind Kind   `json:"kind"`
	Path string `json:"path"`
	Text string `json:"text"`
	// Cut is set when only part of it fitted the budget.
	Cut bool `json:"cut,omitempty"`
	// FirstLine is the number of the text's first line, if the user attached only some lines of a file.
	FirstLine int `json:"first_line,omitempty"`
	// Note tells seats what they need to know to read the text.
	Note string `json:"note,omitempty"`
	// Group, unless it is zero, is the same for adjacent items that should be in one part of a review.
	Group int `json:"group,omitempty"`
}

// Manifest says what seats saw and what they did not.
type Manifest struct {
	// Files has one entry for each item, in the same order.
	Files   []File     `json:"files"`
	Omitted []Omission `json:"omitted"`
	// Range is what was diffed, if anything.
	Range string `json:"range,omitempty"`
	// Parts is set when the material is too large for one prompt of a review.
	Parts int `json:"parts,omitempty"`
	// Background is what seats were shown of the project unasked.
	Background []Shown `json:"background,omitempty"`
	// General is set if there is none because the question is not about the project.
	General bool `json:"general,omitempty"`
}

// File describes an item that seats saw.
type File struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
	Kind  Kind   `json:"kind"`
	// Reason says why it is there, if the user did not name it.
	Reason     string `json:"reason,omitempty"`
	Redactions int    `json:"redactions,omitempty"`
	// ReviewedEarlier is set for a diff that was not sent again, because an earlier review of the branch covered it.
	ReviewedEarlier bool `json:"reviewed_earlier,omitempty"`
}

// AddedInDebate is the Reason of a file that came with a turn of the caller's.
const AddedInDebate = "added in the debate"

// Omission describes something that seats did not see, or not whole.
type Omission struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Cause  Cause  `json:"cause"`
	// Unreviewed marks text under review that no judge saw whole. It rules out a pass.
	Unreviewed bool `json:"unreviewed,omitempty"`
}

// Cause is why something was left out.
type Cause string

// The causes of an omission.
const (
	Budget     Cause = "budget"
	Binary     Cause = "binary"
	Secret     Cause = "secret"
	Ignored    Cause = "ignored"
	Vendored   Cause = "vendored"
	Outside    Cause = "outside"
	Unreadable Cause = "unreadable"
	Nested     Cause = "nested"
	Excluded   Cause = "excluded"
	Denied     Cause = "denied"
	// Unavailable content is not on this machine or not in the patch. The omission's reason says more.
	Unavailable Cause = "unavailable"
	Hidden      Cause = "hidden"
	Failed      Cause = "failed"
	Empty       Cause = "empty"
	Deleted     Cause = "deleted"
	Summarised  Cause = "summarised"
	Device      Cause = "device"
	Worktree    Cause = "worktree"
	Report      Cause = "report"
	Merged      Cause = "merged"
)

var reasons = map[Cause]string{
	Budget:     "over the size budget",
	Binary:     "binary file",
	Secret:     "secret file, withheld",
	Ignored:    "ignored by git",
	Vendored:   "vendored or generated",
	Outside:    "link that leads outside",
	Unreadable: "unreadable",
	Nested:     "a repository of its own",
	Excluded:   "excluded by the user",
	Denied:     "the host's settings deny reading it",
	Hidden:     "edited, but git is told to overlook it (assume-unchanged or skip-worktree)",
	Failed:     "the command failed",
	Empty:      "empty",
	Deleted:    "deleted; its old text is not sent",
	Summarised: "summarised",
	Device:     "a device, socket or pipe",
	Worktree:   "another worktree of this repository",
	Report:     "a report of the council's",
	Merged:     "only the other side of the merge changed it",
}

// Unreviewed lists the omissions that rule out a pass.
func (m Manifest) Unreviewed() []Omission {
	return slice.Filter(m.Omitted, func(o Omission) bool { return o.Unreviewed })
}

// maxListedOmissions bounds the list of omissions in a prompt.
const maxListedOmissions = 40

var headings = map[Kind]string{KindFile: "File", KindDiff: "Change to", KindCommand: "Output of", KindNote: "Note:"}

// Render is the material as seats see it, or "" if there is none.
func (m Material) Render() string {
	var parts []string
	for _, item := range m.Items {
		heading, info := fmt.Sprintf("## %s %s", headings[item.Kind], text.Code(item.Path)), "text"
		if item.Cut {
			heading += " (shortened)"
		}
		if item.Note != "" {
			heading += "\n\n" + item.Note
		}
		if item.Kind == KindDiff {
			info = "diff"
		}
		if m.Review == nil && m.LookUps != nil && item.Kind == KindFile && !item.Cut && filetype.IsCode(item.Path) {
			item.Text = Numbered(List(item).Lines) // so that seats can cite them
		}
		parts = append(parts, heading)
		if item.Kind != KindDiff || item.Note == "" || !bareHeader().MatchString(item.Text) {
			parts = append(parts, text.Fence(info, item.Text))
		}
	}
	// What git ignores is no part of the work, and its names need not leave the machine. A summary is in its item.
	omitted := slices.DeleteFunc(slices.Clone(m.Manifest.Omitted), func(o Omission) bool { return o.Cause == Ignored || o.Cause == Summarised })
	if len(omitted) > 0 {
		lines := slice.Map(omitted[:min(len(omitted), maxListedOmissions)], func(o Omission) string {
			return fmt.Sprintf("- %s: %s", text.Code(o.Path), o.Reason)
		})
		if more := len(omitted) - len(lines); more > 0 {
			lines = append(lines, fmt.Sprintf("- and %d more", more))
		}
		parts = append(parts, "## Left out", strings.Join(lines, "\n"))
	}
	if len(m.Background) > 0 {
		heading := backgroundHeading
		if m.Review == nil {
			heading = questionHeading
		}
		parts = append(parts, heading, RenderExcerpts(m.Background))
	}
	return strings.Join(parts, "\n\n")
}
