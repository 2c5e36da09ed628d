package report

import (
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// PostPreview is what posting a review would write on its pull request.
type PostPreview struct {
	DryRun bool   `json:"dry_run"`
	URL    string `json:"url"`
	// Known is false while the comments depend on answers that no model has given yet.
	Known bool `json:"known"`
	// Superseded says why nothing would be posted, if a later push or review has taken this one's place.
	Superseded string         `json:"superseded,omitempty"`
	Writes     []record.Write `json:"writes"`
}

// Document shows each comment as its Markdown.
func (v *PostPreview) Document(view.Reader) *view.Document {
	d := new(view.Document)
	d.Paragraph("# Council review: dry run of --post")
	v.write(d)
	return d
}

func (v *PostPreview) write(d *view.Document) {
	switch url := text.Code(v.URL); {
	case !v.Known:
		d.Paragraph("The review would be posted on %s. Its comments depend on the judges' answers. "+
			"To read them first, review without --post, and then run `council result last --post --dry-run`.", url)
	case v.Superseded != "":
		d.Paragraph("Nothing would be posted on %s, because %s.", url, view.Plain(v.Superseded))
	case len(v.Writes) == 0:
		d.Paragraph("Nothing would be posted: %s has all of this review.", url)
	default:
		d.Paragraph("Nothing was posted. On %s, --post would do this:", url)
	}
	for _, w := range v.Writes {
		if w.Body == "" {
			d.Heading(view.Plain(w.Action))
		} else {
			d.CodeBlock("## "+view.Plain(w.Action), "markdown", strings.TrimSpace(w.Body))
		}
	}
}
