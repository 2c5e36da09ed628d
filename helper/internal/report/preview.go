package report

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Preview is what a run would send in its first round. Later prompts depend on the answers.
type Preview struct {
	DryRun   bool             `json:"dry_run"`
	Protocol request.Protocol `json:"protocol"`
	Question string           `json:"-"`
	Round    string           `json:"round"`
	Seats    []record.Seat    `json:"seats"`
	Chair    *record.Seat     `json:"chair,omitempty"`
	Prompts  []Outgoing       `json:"prompts"`
	// Fallbacks could get a seat's prompts in its place.
	Fallbacks []roster.Fallback `json:"fallbacks"`
	Material  material.Manifest `json:"material"`
	Saw       string            `json:"saw,omitempty"`
	// LeastCalls and MostCalls bound the whole run, if no call fails.
	LeastCalls int      `json:"least_calls"`
	MostCalls  int      `json:"most_calls"`
	Estimate   Estimate `json:"estimate"`
	Warnings   []string `json:"warnings"`
	// Post is nil unless the request has --post.
	Post *PostPreview `json:"post,omitempty"`
}

// Outgoing is one prompt and where it would go. The user message is Context, a blank line and Task.
type Outgoing struct {
	Seat    record.Seat `json:"seat"`
	Address string      `json:"address"`
	// Missing says why the call would fail without being made.
	Missing *provider.Error `json:"missing,omitempty"`
	System  string          `json:"system"`
	Context string          `json:"context"`
	Task    string          `json:"task"`
	Image   string          `json:"image,omitempty"`
}

// Document shows each text once, however many seats would get it.
func (v *Preview) Document(view.Reader) *view.Document {
	d := new(view.Document)
	d.Paragraph("# Council %s: dry run", v.Protocol)
	calls := text.Count(v.MostCalls, "call")
	if v.LeastCalls != v.MostCalls {
		calls = fmt.Sprintf("%d to %s", v.LeastCalls, calls)
	}
	cost := v.Estimate.String()
	if v.Estimate.MostUSD == 0 && len(v.Estimate.Unpriced) == 0 && slices.ContainsFunc(v.Fallbacks, func(f roster.Fallback) bool { return f.Paid }) {
		cost = "It costs nothing unless a seat fails: a fallback below is paid by the token."
	}
	if v.MostCalls == 0 {
		calls = "no call"
	}
	d.Paragraph("Nothing was sent. The run would make %s. %s", calls, cost)
	d.Paragraph("%s", TakenAsGeneral(v.Question, v.Material))
	if v.Post != nil {
		v.Post.write(d)
	}
	if len(v.Prompts) > 0 {
		d.Paragraph("Below is its first round. Later prompts add the seats' answers.")
	}
	var rows [][]string
	for _, out := range v.Prompts {
		row := []string{view.Plain(out.Seat.ID), view.ModelName(out.Seat.Model, out.Seat.Effort), view.Plain(out.Seat.Role.Name), text.Code(out.Address),
			byteSize(len(out.System) + len(out.Context) + len(out.Task)), view.Plain(out.Image), ""}
		if out.Missing != nil {
			row[6] = view.Plain(out.Missing.Message + "; " + out.Missing.Help)
		}
		rows = append(rows, row)
	}
	d.Table([]string{"Seat", "Model", "Role", "Sent to", "Prompt", "Image", "Would fail"}, rows)
	if v.Chair != nil {
		d.Paragraph("The chair, %s with %s, would see the material too.", view.Plain(v.Chair.ID), view.ModelName(v.Chair.Model, v.Chair.Effort))
	}
	if v.Saw != "" {
		d.Paragraph("The seats would see %s.", v.Saw)
	}
	v.writeFallbacks(d)
	d.Warnings(v.Material.NotListed(v.Warnings))
	seen, omitted := materialLines(v.Material)
	d.List("Material", seen)
	d.List("Left out", omitted)
	v.writeTexts(d, "System prompt", func(out Outgoing) string { return out.System })
	v.writeTexts(d, "Message, first part", func(out Outgoing) string { return out.Context })
	v.writeTexts(d, "Message, second part", func(out Outgoing) string { return out.Task })
	return d
}

func (v *Preview) writeFallbacks(d *view.Document) {
	if len(v.Fallbacks) == 0 {
		return
	}
	d.Paragraph("If a seat fails, its prompts may go to a fallback:")
	var rows [][]string
	for _, f := range v.Fallbacks {
		paid := "no"
		if f.Paid {
			paid = "yes, by the token"
		}
		rows = append(rows, []string{view.Plain(f.Seat), view.Plain(f.Provider), view.ModelName(f.Model, ""), text.Code(f.Address), paid})
	}
	d.Table([]string{"Seat", "Fallback", "Model", "Sent to", "Paid"}, rows)
}

// writeTexts adds each distinct text of one part of the prompts, with the seats that would get it.
func (v *Preview) writeTexts(d *view.Document, title string, part func(Outgoing) string) {
	readers := map[string][]string{}
	for _, out := range v.Prompts {
		readers[part(out)] = append(readers[part(out)], out.Seat.ID)
	}
	for _, s := range slice.Unique(slice.Map(v.Prompts, part)) {
		d.CodeBlock(fmt.Sprintf("## %s, for %s", title, view.Plain(strings.Join(slice.Unique(readers[s]), ", "))), "text", s)
	}
}
