package material

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/text"
)

// DefaultBudget is how many bytes of material a run has unless the user sets another figure.
const DefaultBudget = 400 * 1024

// Request says what to attach.
type Request struct {
	// Files are files, directories, or "cmd:COMMAND".
	Files []string
	Notes []Note
	// Diff attaches the changes of Range, or with no Range everything uncommitted.
	Diff  bool
	Range string
	// AutoContext is a question whose files are to be found, or "".
	AutoContext string
	Related     Related
	// Earlier is the material of a run that this one follows. It gets what budget is left.
	Earlier Material
	// Budget is in bytes; zero is DefaultBudget.
	Budget int
	capped bool
	// Review is nil unless the material is to be reviewed.
	Review *ReviewRequest
}

// Note is text that is attached under a name.
type Note struct {
	Name string
	Data []byte
}

// Scope is what the door that was used may do.
type Scope struct {
	*config.Config
	// Confined reads only inside the project.
	Confined bool
	// NoCommands is the refusal of a "cmd:" attachment, or nil where they may run.
	NoCommands error
	// Redactor is nil under --no-redact, which also lets secret files through.
	Redactor *redact.Redactor
}

// gatherer builds one Material.
type gatherer struct {
	Scope
	Material
	left         int
	seen         map[[2]string]bool
	resolvedDirs map[string]string
	// overBudget counts the attachments that were cut or did not fit.
	overBudget int
	capped     bool
}

// Gather reads what a request names. The budget goes to notes and named files
// first, then to the diff, then to directories.
func Gather(ctx context.Context, scope Scope, req Request) (Material, error) {
	g := &gatherer{Scope: scope, left: cmp.Or(req.Budget, DefaultBudget), capped: req.capped, seen: map[[2]string]bool{}}
	g.resolvedDirs = map[string]string{}
	g.Items, g.Manifest = []Item{}, Manifest{Files: []File{}, Omitted: []Omission{}}
	g.beginReview(req.Review)
	budget := g.left
	// Every name is checked before any command runs.
	targets, err := g.locate(req.Files)
	if err != nil {
		return Material{}, err
	}
	for _, note := range req.Notes {
		g.addBytes(piece{kind: KindNote, path: note.Name, named: true}, note.Data)
	}
	for _, t := range targets {
		if t.command != "" {
			g.addCommand(ctx, t.command)
		} else if !t.isDir {
			g.addFile(piece{kind: KindFile, path: g.display(t.path), named: true}, g.look(t.path))
		}
	}
	if req.Diff {
		if err := g.addDiff(ctx, req); err != nil {
			return Material{}, err
		}
	}
	for _, t := range targets {
		if t.isDir {
			if err := g.addDir(ctx, t.path); err != nil {
				return Material{}, err
			}
		}
	}
	g.addEarlier(req.Earlier)
	g.addMentioned(ctx, req.AutoContext)
	g.addRelated(ctx, req.Related)
	g.warnOfLosses(budget)
	if err := g.endReview(ctx, req); err != nil {
		return Material{}, err
	}
	return g.Material, context.Cause(ctx)
}

// piece is something on its way into the material.
type piece struct {
	kind Kind
	path string
	// named pieces are cut to fit, where others are left out whole.
	named bool
	// cut is set when the source has more than was read.
	cut    bool
	reason string
}

// first reports whether p is met for the first time.
func (g *gatherer) first(p piece) bool {
	key := [2]string{string(p.kind), p.path}
	seen := g.seen[key]
	g.seen[key] = true
	return !seen
}

// decode turns bytes into text, or leaves a binary piece out.
func (g *gatherer) decode(p piece, data []byte) (content string, ok bool) {
	content, valid := text.Decode(data)
	if strings.ContainsRune(content, 0) {
		g.omit(p, Binary, "")
		return "", false
	}
	// The end of what was read may fall inside a character, which says nothing about the source.
	if !valid && (!p.cut || strings.Contains(strings.TrimRight(content, "\uFFFD"), "\uFFFD")) {
		g.warn("%s is not valid UTF-8, so some of its bytes were replaced. Save it as UTF-8.", text.Code(p.path))
	}
	return content, true
}

// readLimit is how much of a source is worth reading. Decoding can shrink text
// fourfold (UTF-16 line ends), and a secret lying across the cut must be seen whole.
func (g *gatherer) readLimit() int { return min(4*g.left, config.MaxMaterialBytes) + 64<<10 }

func (g *gatherer) addBytes(p piece, data []byte) {
	if g.addAsChange(p, data) {
		return
	}
	if len(data) > g.readLimit() {
		data, p.cut = data[:g.readLimit()], true
	}
	if len(data) == 0 && p.named && p.kind != KindCommand {
		g.warn("%s is empty.", text.Code(p.path))
	}
	if content, ok := g.decode(p, data); ok {
		g.addText(p, content)
	}
}

// addText redacts before it cuts, so that a cut never leaves half a secret.
func (g *gatherer) addText(p piece, content string) {
	content, redactions := g.Redactor.Text(content)
	item := Item{Kind: p.kind, Path: p.path, Text: content}
	if room := g.room(p); len(content) > room || p.cut {
		item.Text, item.Cut = text.Head(content, room), true
		if end := strings.LastIndexByte(item.Text, '\n'); end > len(item.Text)/2 {
			item.Text = item.Text[:end+1]
		}
		if !p.named && len(content) > room || item.Text == "" {
			g.omit(p, Budget, "")
			return
		}
		g.omit(p, Budget, fmt.Sprintf("cut after %d bytes", len(item.Text)))
	}
	g.left -= len(item.Text)
	g.Items = append(g.Items, item)
	g.Manifest.Files = append(g.Manifest.Files, File{Path: p.path, Bytes: len(item.Text), Kind: p.kind, Reason: p.reason, Redactions: redactions})
}

func (g *gatherer) addEarlier(earlier Material) {
	for _, item := range earlier.Items {
		p := piece{kind: item.Kind, path: item.Path, cut: item.Cut, reason: "from the run that this one follows"}
		switch {
		case !g.first(p) && item.Kind != KindNote:
		case item.Kind != KindCommand && g.isSecret(item.Path): // that run may have had --no-redact
			g.omit(p, Secret, "")
		default:
			g.addText(p, item.Text)
		}
	}
}

func (g *gatherer) omit(p piece, cause Cause, detail string) {
	reason := reasons[cause]
	if detail != "" {
		reason += ": " + detail
	}
	g.Manifest.Omitted = append(g.Manifest.Omitted, Omission{Path: p.path, Reason: reason, Cause: cause})
	if cause == Budget {
		g.overBudget++
	} else if p.named {
		g.warn("%s was not sent (%s).", text.Code(p.path), reason)
	}
}

func (g *gatherer) warn(format string, args ...any) {
	g.Warnings = append(g.Warnings, fmt.Sprintf(format, args...))
}

func (g *gatherer) warnOfLosses(budget int) {
	redactions := 0
	for _, f := range g.Manifest.Files {
		redactions += f.Redactions
	}
	if g.overBudget > 0 {
		remedy := "COUNCIL_MAX_ARTIFACT_BYTES raises it."
		if budget >= config.MaxMaterialBytes {
			remedy = fmt.Sprintf("No run takes more than %d MB.", config.MaxMaterialBytes>>20)
		}
		g.warn("The size budget cut or left out %s. %s", text.Count(g.overBudget, "attachment"), remedy)
	}
	if redactions > 0 {
		g.warn("The material had %s redacted.", text.Count(redactions, "likely secret"))
	}
}

// display names a path from the project's root where it can.
func (g *gatherer) display(path string) string {
	if rel, ok := config.Within(g.Root, path); ok {
		return filepath.ToSlash(rel)
	}
	return path
}
