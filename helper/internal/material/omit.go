package material

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/text"
)

// omit lists p in the manifest as left out, once for each cause. It warns if the user named p.
func (g *gatherer) omit(p attachment, cause Cause, detail string) {
	if !g.firstTime(fmt.Sprint(cause, p.origin == inChange), p.path) {
		return
	}
	reason := strings.Trim(reasons[cause]+": "+detail, ": ")
	g.Manifest.Omitted = append(g.Manifest.Omitted, Omission{Path: p.path, Reason: reason, Cause: cause})
	g.omitted = append(g.omitted, p)
	reportedElsewhere := cause == Empty || cause == Failed || cause == Unavailable
	if cause == Budget {
		g.overBudget++
	} else if p.origin == namedByUser && !reportedElsewhere {
		g.warn("%s", notSentWarning(p.path, reason))
	}
}

func (g *gatherer) warn(format string, args ...any) {
	g.Warnings = append(g.Warnings, fmt.Sprintf(format, args...))
}

// refuseIfIncomplete stops a run that would answer without something that the user attached.
// A review goes on instead, and cannot pass.
func (g *gatherer) refuseIfIncomplete() error {
	if g.Review != nil {
		return nil
	}
	for i, o := range g.Manifest.Omitted {
		p := g.omitted[i]
		switch {
		case o.Cause == Budget && !g.req.MayCut && (p.origin == namedByUser || p.origin == inChange) && mustStayWhole(p):
			return fault.New(fault.TooLarge, "the attachments are over the size budget of %d KB, and %s does not fit", g.budget>>10, p.path).
				Hint("attach fewer files or only some lines (--file PATH:100-400), leave paths out with --exclude, or set COUNCIL_MAX_ARTIFACT_BYTES to the most that may be sent")
		case p.origin != namedByUser:
		case p.pastEnd != "":
			return fault.New(fault.BadArg, "cannot attach %s%s: %s", p.path, p.lines, p.pastEnd).Hint("give lines that the file has, or only its path")
		case o.Cause == Binary:
			return fault.New(fault.BadArg, "cannot attach %s: it is not text", p.path).
				Hint("attach a picture with --image, and save a PDF or an office document as text first")
		case o.Cause == Unreadable:
			return fault.New(fault.BadArg, "cannot attach %s: it is %s", p.path, o.Reason).Hint("make it readable, or leave it out")
		}
	}
	lost := slices.IndexFunc(g.omitted, func(p attachment) bool { return p.origin == namedByUser || p.origin == inDirectory })
	if len(g.Items) > 0 || lost < 0 {
		return nil
	}
	first, hint := g.Manifest.Omitted[lost], "attach something else, or nothing"
	if first.Cause == Secret {
		hint += "; in a terminal, --no-redact sends a secret file"
	}
	return fault.New(fault.BadArg, "nothing that was attached can be sent (%s: %s)", first.Path, first.Reason).Hint("%s", hint)
}

func (g *gatherer) warnOfCutsAndRedactions() {
	if g.overBudget > 0 {
		remedy := "COUNCIL_MAX_ARTIFACT_BYTES raises it."
		if g.budget >= config.MaxMaterialBytes {
			remedy = fmt.Sprintf("No run takes more than %d MB.", config.MaxMaterialBytes>>20)
		}
		g.warn("The size budget cut or left out %s. %s", text.Count(g.overBudget, "attachment"), remedy)
	}
	if warning := g.Manifest.redactionWarning(); warning != "" {
		g.warn("%s", warning)
	}
}

func notSentWarning(path, reason string) string {
	return fmt.Sprintf("%s was not sent (%s).", text.Code(path), reason)
}

// redactionWarning is "" if nothing was redacted.
func (m Manifest) redactionWarning() string {
	redactions := 0
	for _, f := range m.Files {
		redactions += f.Redactions
	}
	if redactions == 0 {
		return ""
	}
	return fmt.Sprintf("The material had %s redacted.", text.Count(redactions, "likely secret"))
}

// NotListed returns the warnings that say more than the manifest's own lists do.
func (m Manifest) NotListed(warnings []string) []string {
	listed := map[string]bool{m.redactionWarning(): true}
	for _, o := range m.Omitted {
		listed[notSentWarning(o.Path, o.Reason)] = true
	}
	return slices.DeleteFunc(slices.Clone(warnings), func(warning string) bool { return listed[warning] })
}

// omitOnce is omit, unless p has already come up.
func (g *gatherer) omitOnce(p attachment, cause Cause, detail string) {
	if g.isFirst(p) {
		g.omit(p, cause, detail)
	}
}

// omitUnlessExcluded is omit, but gives the user's exclusion as the cause where there is one.
func (g *gatherer) omitUnlessExcluded(p attachment, cause Cause, detail string) {
	if !g.omitIfExcluded(p) {
		g.omit(p, cause, detail)
	}
}

// omitUnread is omit for a file that could not be read as text, with the cause that err gives.
func (g *gatherer) omitUnread(p attachment, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the manifest has the path already
	}
	switch {
	case errors.Is(err, filetype.ErrBinary):
		g.omit(p, Binary, "")
	case errors.Is(err, errTooLarge):
		g.omit(p, Budget, "")
	case errors.Is(err, errNotFetched):
		g.omit(p, Unavailable, err.Error())
	default:
		g.omit(p, Unreadable, err.Error())
	}
}
