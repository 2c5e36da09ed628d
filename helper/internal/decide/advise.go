package decide

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// advise has each seat propose an answer through its lens, and blinds the proposals.
func (d *decisionState) advise(ctx context.Context) error {
	field, err := d.nameSpecialist(ctx)
	if err != nil {
		return err
	}
	seats := slices.Clone(d.Seats)
	for i := range seats {
		seats[i].Role = protocol.WithSpecialty(seats[i].Role, field)
	}
	if d.Comparison != nil {
		return d.makeCases(ctx, seats)
	}
	d.advice, err = d.AskEach(ctx, record.AdviseRound, seats, d.adviceTurn)
	if err != nil {
		return err
	}
	d.blinded = d.Blind(d.advice)
	if d.Request.FindsOptions && usesLetters(d.Request.Question, d.Context.Text) {
		for i, label := range freeLabels(d.Context.Text, len(d.blinded)) {
			d.blinded[i].Label = label
		}
	}
	for i, r := range d.blinded {
		call := d.advice[slices.IndexFunc(d.advice, func(c record.Call) bool { return c.Seat == r.Seat })]
		lens := seats[slices.IndexFunc(seats, func(s record.Seat) bool { return s.ID == r.Seat })].Role.Name
		d.blinded[i].Text = withoutLens(r.Text, lens)
		d.Proposals = append(d.Proposals, record.Proposal{ID: r.Label, Seat: r.Seat, Lens: lens, Call: call.ID, Position: openingLine(call.Text)})
	}
	if len(d.advice) < d.size.AdvisorQuorum {
		return quorumError(len(d.advice), len(d.Seats), d.size.AdvisorQuorum, "advisors answered")
	}
	return nil
}

// adviceTurn builds an advisor's turn. The outsider sees only the question, and the auditor also the list of attachments.
func (d *decisionState) adviceTurn(seat record.Seat) engine.Turn {
	data := struct {
		protocol.Speaker
		Research, Withheld, Cites bool
		Manifest                  *material.Manifest
		Cases                     *casesBrief
	}{Speaker: d.SpeakerFor(seat), Cases: d.briefFor(seat), Research: d.Request.Mode == request.ModeResearch}
	if seat.Role.ID == auditorLens {
		data.Manifest = &d.Material.Manifest
	}
	data.Withheld = seat.Role.ID == outsiderLens
	data.Cites = !data.Withheld && len(d.Material.Items)+len(d.Material.Background) > 0
	turn := d.NewTurn(d.template("decide-advise"), data)
	if data.Withheld {
		d.SetContext(&turn, d.NewContext(material.Material{}, d.Request.Question))
		turn.Access = provider.NoAccess
	}
	turn.Image = !data.Withheld
	return turn
}

// template names the variant of a prompt that fits the decision.
func (d *decisionState) template(name string) string {
	if d.Comparison != nil {
		return name + "-options"
	}
	return name
}

// needsSpecialist reports whether the chair has to name the field of a deep council's specialist.
func needsSpecialist(req request.Request) bool {
	return req.Depth == request.DepthDeep && req.Specialist == "" && len(req.Roles) == 0 && req.HasChair()
}

// nameSpecialist asks the chair, once, for the specialist's field. Without one, the specialist picks its own.
// A dry run skips this, to show the advisors' prompts.
func (d *decisionState) nameSpecialist(ctx context.Context) (field string, err error) {
	if !needsSpecialist(d.Request) || d.Request.DryRun {
		return "", nil
	}
	turn := d.NewTurn("decide-specialist", d.Seats[:len(d.Seats)-1])
	turn.Seat, turn.Chair = d.pickJudges(1)[0], true
	if d.Chair != nil {
		turn.Seat, turn.Seat.Role = *d.Chair, record.Role{}
	}
	calls, err := d.Round(ctx, record.SpecialistRound, []engine.Turn{turn})
	if err != nil || calls[0].Status != record.OK {
		return "", err
	}
	field = strings.TrimRight(openingLine(calls[0].Text), ".")
	if len(strings.Fields(field)) > 8 {
		return "", nil
	}
	return field, nil
}

// openingLine is the first line that is more than a heading, without its Markdown marks.
func openingLine(answer string) string {
	var heading string
	for line := range strings.Lines(answer) {
		plain := strings.Trim(text.Line(strings.ReplaceAll(line, "**", "")), "#>\" ")
		if inner := strings.Trim(plain, "`\" "); !strings.Contains(inner, "`") {
			plain = inner
		}
		plain = text.Clip(plain, 300)
		if plain != "" && !strings.HasPrefix(line, "#") && !strings.HasSuffix(plain, ":") {
			return plain
		}
		if heading == "" {
			heading = plain
		}
	}
	return heading
}

// withoutLens removes an advisor's naming of its own lens, which would tell a
// reviewer what to expect. A lens that is merely the subject ("use an Executor") stays.
func withoutLens(answer, lens string) string {
	if lens == "" {
		return answer
	}
	name := regexp.QuoteMeta(lens)
	naming := regexp.MustCompile(`(?im)((?:(?:^|[.!?:] )[\s*_>#]*(?:speaking |writing )?as|\bI am|\bI['’]m|\bmy (?:role|lens) as) )(?:the |an? |your )?` + name + `\b()` +
		`|(^[\s*_#—–-]*)(?:the )?` + name + `((?:['’]s)?(?: (?:view|take|lens|perspective|proposal|analysis))?[\s*_]*(?::|$))` +
		`|(\b(?:from|through) )(?:the|an?) ` + name + `(?:['’]s)?( (?:view|lens|perspective|standpoint|angle))`)
	return naming.ReplaceAllString(answer, "${1}${3}${5}[an advisor]${2}${4}${6}")
}
