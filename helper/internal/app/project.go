package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"claude-council/helper/internal/codebase"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/denial"
	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// project says what a run may read besides its attachments. A host can edit a stored run, so the record only
// ever adds to what the current settings forbid.
func (c *Council) project(ctx context.Context, j *job) (p material.Project, err error) {
	if p.Scope, err = c.scope(c.redactor(false)); err != nil {
		return p, err
	}
	if j.resumed {
		// It may have been started under a host, wherever it goes on.
		if p.Denials, err = denial.Load(c.cfg); err != nil {
			return p, err
		}
	}
	m := j.input.Material
	if terms := m.LookUps; terms != nil && j.resumed {
		if _, inside := config.Within(c.cfg.Root, terms.Dir); !inside || terms.Root != c.cfg.Root {
			return p, errors.New("the run was continued outside its project")
		}
		if p.Config, err = c.cfg.In(ctx, terms.Dir); err != nil {
			return p, err
		}
	}
	if j.run.Pull != nil && !j.resumed {
		p.Base = m.Sources.Rules
		if p.Config, err = c.cfg.AtCommit(ctx, p.Base, c.options.TrustBase); err != nil {
			return p, err
		}
	}
	p.OfSnapshots, p.Private = j.gate, j.run.Request.Private
	limits, err := request.ReadLimits(p.Config)
	p.Exclude, p.Barred = slices.Concat(m.Sources.Exclude, limits.Exclude()), c.barredBySettings(ctx, j.run, p.Config)
	return p, err
}

// barredBySettings makes a material.Project's Barred. A settings file that leaves out a seat bars its whole directory,
// even if the user named that seat, and so does one that cannot be read.
func (c *Council) barredBySettings(ctx context.Context, run *record.Run, cfg *config.Config) func(string, []string) [][]string {
	everything := [][]string{{"*"}}
	return func(dir string, committed []string) (barred [][]string) {
		versions, err := cfg.VersionsIn(ctx, dir, committed)
		for _, version := range versions {
			limits, excluded, unreadable := request.ReadProjectLimits(version)
			if err = cmp.Or(err, unreadable); seatOutside(run, limits) != "" {
				if dir == cfg.Root {
					run.Warn(fmt.Sprintf("The seats see only what is attached, because the project's settings leave out %s.", seatOutside(run, limits)))
				}
				return everything
			}
			barred = append(barred, excluded...)
		}
		if err != nil {
			run.Warn("The seats see only what is attached of a directory whose settings cannot be read: " + text.Line(err.Error()))
			return everything
		}
		return barred
	}
}

// addBackground adds what the seats are shown unasked. A failure only leaves them without it.
func (c *Council) addBackground(ctx context.Context, j *job, earlier earlierRun) error {
	req, m, most := j.run.Request, &j.input.Material, c.cfg.Limits.MaterialBytes
	// A conversation that was kept from the project stays so.
	keptApart := m.Review == nil && earlier.run != nil && earlier.run.Request.NamedOnly && !req.InsistsOnProject()
	if req.NamedOnly || keptApart || len(j.run.Seats) == 0 {
		return nil
	}
	p, err := c.project(ctx, j)
	switch {
	case err != nil:
	case m.Review != nil:
		err = p.AddBackground(ctx, m, j.run.Question, most)
	default:
		about := req.InsistsOnProject() || j.protocol.AboutProject != nil && j.protocol.AboutProject(req)
		q := material.Question{Text: j.run.Question, AboutProject: about, NamedFilesOnly: req.Context == request.ContextMinimal}
		if terms := earlier.material.LookUps; terms != nil && terms.Root == c.cfg.Root {
			// "And why?" is about whatever the conversation was.
			q.Text, q.AboutProject = q.Text+"\n"+earlier.run.Question, true
		}
		err = p.AddForQuestion(ctx, m, q, most)
	}
	if err != nil {
		j.run.Warn("The seats see only what is attached, because the rest of the project could not be read: " + text.Line(err.Error()))
	}
	return context.Cause(ctx)
}

// fitBackgroundToCost gives up background, and then look-ups, so that they neither exhaust a budget nor get a run refused as too expensive.
func (c *Council) fitBackgroundToCost(j *job) {
	m, budget, limit := &j.input.Material, j.run.Request.Budget, float64(usualLimitUSD)
	if budget != nil && (!j.run.Request.BudgetUntrusted || *budget < limit) {
		limit = *budget
	}
	fits := func() bool { return c.forecast(j).likelyUSD <= limit }
	if m.LookUps == nil && len(m.Background) == 0 || fits() {
		return
	}
	whole := *m
	for len(m.Background) > 0 && !fits() {
		var kept []material.Excerpt
		for part := range max(1, m.Manifest.Parts) {
			excerpts := m.BackgroundOf(part)
			kept = append(kept, excerpts[:len(excerpts)*2/3]...)
		}
		m.SetBackground(kept)
	}
	warning := "To keep the run under $%g, the seats are shown less of the project than usual."
	if !fits() {
		m.LookUps, warning = nil, "To keep the run under $%g, the seats see only what is attached."
	}
	if budget == nil && !fits() {
		*m = whole // the user is asked in any case
		return
	}
	j.run.Warn(fmt.Sprintf(warning, limit))
}

// noteWhatSeatsSaw brings a question's Saw up to date. A review lists its material in full.
func (c *Council) noteWhatSeatsSaw(j *job) {
	if j.input.Material.Review == nil {
		j.run.Saw = report.Saw(j.run, c.cfg.Repo != nil)
	}
}

// projectReader is the protocol.Project of a job.
type projectReader struct {
	*Council
	job  *job
	open func() (*codebase.View, error)
}

// newProjectReader reads nothing until a seat looks something up, or cites a file that it was not shown.
func (c *Council) newProjectReader(ctx context.Context, j *job) projectReader {
	return projectReader{c, j, sync.OnceValues(func() (*codebase.View, error) {
		p, err := c.project(ctx, j)
		if err != nil {
			return nil, err
		}
		return p.Open(ctx, j.input.Material)
	})}
}

func (r projectReader) ReadsItself(turn engine.Turn) bool {
	if r.job.allowedAccess(turn.Access) == provider.NoAccess {
		return false
	}
	source, _ := r.roster.Source(turn.Seat.Provider) // a seat without one fails when it is asked
	return source.CLI != nil
}

// LookUp stores its answers before they are used, and lists them in the run.
func (r projectReader) LookUp(ctx context.Context, call record.Call, requests []string, bytes int) ([]material.Answer, error) {
	run, dir := r.job.run, r.job.dir
	answers, err := dir.LoadLookUps(call.ID)
	if err != nil {
		if answers = r.answer(ctx, requests, bytes); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err := dir.SaveLookUps(call.ID, answers); err != nil {
			return nil, fmt.Errorf("storing what %s looked up: %w", call.Seat, err)
		}
	}
	if !run.LookedAfter(call) {
		for _, a := range answers {
			shown := append([]material.Shown{}, material.ListExcerpts(a.Excerpts)...)
			run.LookUps = append(run.LookUps, record.LookUp{Call: call.ID, Seat: call.Seat, Request: a.Request, Shown: shown, Note: a.Note})
		}
		r.noteWhatSeatsSaw(r.job)
	}
	return answers, nil
}

func (r projectReader) answer(ctx context.Context, requests []string, bytes int) (answers []material.Answer) {
	view, err := r.open()
	if err == nil {
		answers, err = material.LookUp(ctx, view, requests, bytes)
	}
	if err == nil {
		return answers
	}
	r.job.run.Warn("A seat's look-ups were not answered, because the project could not be read: " + text.Line(err.Error()))
	return slice.Map(requests, func(request string) material.Answer {
		return material.Answer{Request: request, Note: "The project cannot be read."}
	})
}
