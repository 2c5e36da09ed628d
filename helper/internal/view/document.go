package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"claude-council/helper/internal/markdown"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// BriefBytes is the size of a brief: the most that every host passes to its model uncut.
const BriefBytes = 16000

// Document is Markdown in blocks, so that it can be shortened into a brief, and
// so that what models wrote stays apart from what we wrote.
type Document struct {
	blocks []block
	// Next is the closing step. It is the last thing to be shortened.
	Next string
	// inDetail marks the blocks that are being added as detail.
	inDetail bool
	// leading is set until the first block of the lead has been added.
	leading bool
}

// block is a paragraph, a list or table, or a quotation under its title.
type block struct {
	text string
	rows []string
	// quote is untrusted text. weight scales how much of it a brief keeps, and is zero if there is no quote.
	quote, language string
	weight          int
	// detail is only in the whole report.
	detail bool
}

func (d *Document) add(b block) {
	b.detail = d.inDetail
	if d.leading && strings.HasPrefix(b.text, "## ") {
		b.text = ""
	}
	d.leading = false
	if b.text != "" || len(b.rows) > 0 || b.weight > 0 {
		d.blocks = append(d.blocks, b)
	}
}

// Lead runs fill, and drops the heading that it starts with: under the title, the answer needs none.
func (d *Document) Lead(fill func()) {
	d.leading = true
	fill()
	d.leading = false
}

// Paragraph adds a paragraph. Whatever a user or a model wrote goes through text.Code or Plain first.
func (d *Document) Paragraph(format string, args ...any) {
	d.add(block{text: fmt.Sprintf(format, args...)})
}

// Heading starts a section.
func (d *Document) Heading(title string) { d.Paragraph("## %s", title) }

// List adds a section of one-line items, unless there are none.
func (d *Document) List(title string, items []string) {
	if len(items) == 0 {
		return
	}
	if title != "" {
		d.Heading(title)
	}
	d.add(block{rows: slice.Map(items, func(item string) string { return "- " + item })})
}

// Table adds a table without the columns that are empty in every row. It adds nothing if there are no rows.
func (d *Document) Table(header []string, cells [][]string) {
	used := make([]bool, len(header))
	for _, row := range cells {
		for i, cell := range row {
			used[i] = used[i] || cell != ""
		}
	}
	line := func(row []string) string {
		var out strings.Builder
		for i := range header {
			if used[i] {
				out.WriteString("| " + strings.ReplaceAll(row[i], "|", `\|`) + " ")
			}
		}
		return out.String() + "|"
	}
	if len(cells) > 0 {
		d.add(block{text: line(header) + "\n" + line(slices.Repeat([]string{"---"}, len(header))), rows: slice.Map(cells, line)})
	}
}

// Quote adds a user's or a model's Markdown under a title of ours, which may be "".
func (d *Document) Quote(title, untrusted string) {
	d.add(block{text: title, quote: text.Printable(untrusted), weight: 1})
}

// Conclusion adds a quote that a brief shortens last, and never leaves out.
func (d *Document) Conclusion(title, untrusted string) {
	d.add(block{text: title, quote: text.Printable(untrusted), weight: 4})
}

// CodeBlock adds a quote that is shown as it is, even where Markdown is rendered.
func (d *Document) CodeBlock(title, language, untrusted string) {
	d.add(block{text: title, quote: text.Printable(untrusted), language: language, weight: 1})
}

// Detail runs fill. If hide is set, what fill adds is only in the whole report, and not in the brief or the terminal.
func (d *Document) Detail(hide bool, fill func()) {
	before := d.inDetail
	d.inDetail = before || hide
	fill()
	d.inDetail = before
}

// limits is how much of a document is shown.
type limits struct {
	detail bool
	// rows bounds each list, and quotes the number of quotes.
	rows, quotes int
	// quoteBytes bounds the bytes of a quote of weight 1.
	quoteBytes int
	// forPerson puts quotes in block quotes. A host's model gets fences, which it takes for data.
	forPerson bool
}

const unbounded = math.MaxInt32 / 8

// Markdown is the whole document, with what models wrote in fences.
func (d *Document) Markdown() string {
	return d.render(limits{detail: true, rows: unbounded, quotes: unbounded, quoteBytes: unbounded})
}

// Inert is the whole document, to be pasted where Markdown is rendered. What models wrote stands in block quotes.
func (d *Document) Inert() string {
	var out strings.Builder
	add := func(part string) {
		if part != "" {
			out.WriteString(part)
			out.WriteString("\n\n")
		}
	}
	for _, b := range d.blocks {
		add(markdown.InertOurs(strings.Join(append([]string{b.text}, b.rows...), "\n")))
		switch {
		case len(b.quote) > markdown.MaxLaidOut:
			add(text.Fence("text", b.quote))
		case b.language != "":
			add(markdown.InertOurs(text.Fence(b.language, b.quote)))
		default:
			add(markdown.Quote(markdown.Inert(b.quote)))
		}
	}
	if d.Next != "" {
		add(markdown.InertOurs("## Next step\n\n" + d.Next))
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// leastQuoteBytes is about the position and first reason of an answer.
const leastQuoteBytes = 300

// Brief is the document without its detail, in at most BriefBytes. Lists are
// cut first; then the longest quotes are shortened, all to the same length.
func (d *Document) Brief(reader Reader) string {
	for _, rows := range []int{100, 20} {
		if brief := d.render(limits{rows: rows, quotes: 100, quoteBytes: BriefBytes, forPerson: reader.IsPerson()}); fitsBrief(brief) {
			return brief
		}
	}
	for _, f := range []limits{{rows: 20, quotes: 40}, {rows: 12, quotes: 20}, {rows: 6, quotes: 8}, {rows: 2, quotes: 2}} {
		f.forPerson = reader.IsPerson()
		f.quoteBytes = sort.Search(BriefBytes, func(n int) bool {
			f.quoteBytes = n + 1
			return !fitsBrief(d.render(f))
		})
		if f.quoteBytes >= leastQuoteBytes {
			return d.render(f)
		}
	}
	lead := Document{blocks: d.blocks[:min(2, len(d.blocks))], Next: d.Next}
	return text.Head(lead.render(limits{}), BriefBytes-1) + "\n"
}

// fitsBrief reports whether s is within BriefBytes, even with the backslashes that a CI log adds.
func fitsBrief(s string) bool { return len(s) <= BriefBytes && len(text.ForLog(s)) <= BriefBytes }

func (d *Document) render(f limits) string {
	var parts []string
	left, skipped := f.quotes, 0
	for _, b := range d.blocks {
		if b.detail && !f.detail {
			continue
		}
		if b.weight == 1 {
			left--
			if left < 0 {
				skipped++
				continue
			}
		}
		parts = append(parts, b.render(f))
	}
	if skipped > 0 {
		parts = append(parts, fmt.Sprintf("*%d more are only in the report.*", skipped))
	}
	if d.Next != "" {
		parts = append(parts, "## Next step", d.Next)
	}
	// The empty part ends the text with a blank line, of which one line end is kept. That spares a copy of a long report.
	return text.Printable(strings.TrimSuffix(strings.Join(append(parts, ""), "\n\n"), "\n"))
}

func (b block) render(f limits) string {
	var lines []string
	if b.text != "" {
		lines = append(lines, b.text)
	}
	lines = append(lines, b.rows[:min(len(b.rows), f.rows)]...)
	if more := len(b.rows) - f.rows; more > 0 {
		lines = append(lines, "", fmt.Sprintf("*And %d more, in the report.*", more))
	}
	if b.weight > 0 {
		shown := text.Head(b.quote, f.quoteBytes*b.weight)
		if b.text != "" {
			lines = append(lines, "")
		}
		if f.forPerson && b.language == "" {
			lines = append(lines, markdown.Quote(markdown.Inert(shown)))
		} else {
			lines = append(lines, text.Fence(cmp.Or(b.language, "markdown"), shown))
		}
		if len(shown) < len(b.quote) {
			lines = append(lines, "", fmt.Sprintf("*Shortened to %d of %d bytes; the report has it whole.*", len(shown), len(b.quote)))
		}
	}
	return strings.Join(lines, "\n")
}

// Part is a piece of a document for a terminal: Markdown of ours, or a model's.
type Part struct {
	Markdown string
	// Quoted text has to be shown so that it cannot pass for ours.
	Quoted bool
}

// Parts is the document without its detail. Only a quote of extraordinary length is shortened.
func (d *Document) Parts() []Part {
	var parts []Part
	for _, b := range d.blocks {
		var notice string
		b.quote, notice = markdown.Shorten(b.quote)
		switch {
		case b.detail:
			continue
		case b.weight == 0 || b.language != "":
			parts = append(parts, Part{Markdown: b.render(limits{rows: unbounded, quoteBytes: unbounded})})
		case b.text == "":
			parts = append(parts, Part{b.quote, true})
		default:
			parts = append(parts, Part{Markdown: b.text}, Part{b.quote, true})
		}
		if notice != "" {
			parts = append(parts, Part{Markdown: "*" + notice + "*"})
		}
	}
	if d.Next != "" {
		parts = append(parts, Part{Markdown: "## Next step\n\n" + d.Next})
	}
	return parts
}

// Plain makes untrusted text one line that Markdown shows as it is.
func Plain(s string) string { return markup.Replace(text.Line(s)) }

// Inline is Plain, but keeps simple code spans. Beside a backslash or a run of backticks, renderers disagree on where one ends.
func Inline(s string) string {
	parts := strings.Split(text.Line(s), "`")
	if len(parts)%2 == 0 || strings.Contains(s, `\`) || slices.Contains(parts[min(1, len(parts)-1):len(parts)-1], "") {
		return Plain(s)
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = markup.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

var markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "<", `\<`, "#", `\#`, "~", `\~`, "&", `\&`)

// Warnings adds a section of notes, unless there are none.
func (d *Document) Warnings(warnings []string) { d.List("Notes", slice.Map(warnings, text.Line)) }

// Bullets is Markdown for a list under a bold title, or "" without items.
func Bullets(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "**" + title + "**\n- " + strings.Join(slice.Map(items, text.Line), "\n- ")
}
