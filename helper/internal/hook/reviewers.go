package hook

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
)

// panel is the council that reviews for a gate, ready to start.
type panel struct {
	council   *app.Council
	request   request.Request
	reviewers []app.Destination
	// notice names the providers of the standing roster that the user has not approved for the gate.
	notice string
}

// Reviewers says where a gate would send its diffs, and adds that to what the gate has approved.
func Reviewers(ctx context.Context, cfg *config.Config, gate *config.Gate) (reviewers []app.Destination, notice string, err error) {
	p, err := hook{Call: Call{Env: cfg.Env}, cfg: cfg, gate: *gate}.panel(ctx, cfg.Dir)
	if err == nil {
		gate.Approved = p.approval(*gate)
	}
	if err == nil && len(gate.Providers) > 0 {
		// The gate keeps the seats that the user was shown, even if a roster or a model's name comes to mean others.
		gate.Providers = p.request.Providers
	}
	return p.reviewers, p.notice, err
}

// approvedPanel returns the gate's panel, and saves its reviewers as approved if the gate had none yet.
func (h hook) approvedPanel(ctx context.Context, dir string, variables ...string) (panel, error) {
	p, err := h.panel(ctx, dir, variables...)
	if err == nil {
		h.gate.Approved = p.approval(h.gate)
		_, err = h.gate.SyncCopy(h.cfg)
	}
	return p, err
}

// panel seats the reviewers that the user approved with `council gate on`. It leaves out providers that were
// set up later, and fails if an approved one has moved to another host. variables are added to the environment.
func (h hook) panel(ctx context.Context, dir string, variables ...string) (panel, error) {
	approved := h.gate.Approved
	if len(approved.Addresses) > 0 && !approved.Fallback {
		variables = append(variables, "COUNCIL_CLI_FALLBACK=off")
	}
	p, err := h.seatProviders(ctx, dir, h.gate.Providers, variables)
	if err != nil {
		return p, err
	}
	usesStandingRoster := len(h.gate.Providers) == 0
	if unapproved := p.providersNotIn(approved.Seats); usesStandingRoster && len(approved.Seats) > 0 && len(unapproved) > 0 {
		// Settings that name providers rule out all others.
		seats := slices.DeleteFunc(slices.Clone(approved.Seats), func(seat string) bool {
			isAbsent := len(p.providersNotIn([]string{seat})) == len(p.reviewers)
			return len(p.request.Providers) > 0 && isAbsent
		})
		if len(seats) == 0 {
			return p, notApproved("your settings name %s, which the gate did not list when it was turned on", joinSome(unapproved, ", "))
		}
		if p, err = h.seatProviders(ctx, dir, seats, variables); err != nil {
			return p, err
		}
		p.notice = "Not asked until you run `council gate on` again: " + joinSome(unapproved, ", ") + "."
	}
	for _, r := range p.reviewers {
		if place, listed := approved.Addresses[r.Provider]; listed && r.Problem == "" && place != recipientOf(r) {
			return p, notApproved("%s is at %s, which is not where it was when the gate was turned on", r.Provider, r.Address)
		}
	}
	return p, nil
}

func notApproved(format string, args ...any) error {
	return fault.New(fault.NotAllowed, format, args...).Hint("to send changes there, have the agent run `council gate on`, or run it with the same environment")
}

// providersNotIn lists the panel's providers that are in none of the seats.
func (p panel) providersNotIn(seats []string) (providers []string) {
	for _, r := range p.reviewers {
		if !slices.Contains(request.ProvidersOf(seats), strings.ToLower(r.Provider)) {
			providers = append(providers, r.Provider)
		}
	}
	return providers
}

// approval fills in, from the panel, what a gate has not approved yet.
func (p panel) approval(gate config.Gate) config.Approval {
	approved := gate.Approved
	if len(gate.Providers) == 0 && len(approved.Seats) == 0 {
		approved.Seats = p.request.Providers
		if len(approved.Seats) == 0 {
			approved.Seats = slices.Compact(slices.Sorted(slices.Values(p.providersNotIn(nil))))
		}
	}
	addresses := map[string]string{}
	for _, r := range p.reviewers {
		approved.Fallback = approved.Fallback || r.Fallback != ""
		if r.Problem == "" {
			addresses[r.Provider] = recipientOf(r)
		}
	}
	maps.Copy(addresses, approved.Addresses)
	if len(addresses) > 0 {
		approved.Addresses = addresses
	}
	return approved
}

// recipientOf is the part of an address that says who gets the code: an API's
// host, or what a CLI is set to. A port or a program's path may change freely.
func recipientOf(r app.Destination) string {
	if address, err := url.Parse(r.Address); err == nil && address.Host != "" {
		return address.Hostname()
	}
	_, target, _ := strings.Cut(r.Address, ", set to ")
	return target
}

// seatProviders builds a panel without host seats, since a hook cannot wait for subagents.
// It first leaves out the host's own vendor, and admits it only if there is no other.
func (h hook) seatProviders(ctx context.Context, dir string, seats, variables []string) (panel, error) {
	for _, host := range []config.Host{HostOf(h.Env), config.OtherHost} {
		if host == config.Terminal {
			continue
		}
		p, err := h.newPanel(ctx, dir, seats, slices.Concat(h.Env.List, variables, []string{"COUNCIL_HOST=" + string(host)}))
		if err != nil || !slices.ContainsFunc(p.reviewers, func(d app.Destination) bool { return d.ByHost }) {
			return p, err
		}
	}
	return panel{}, fault.New(fault.NoProviders, "no provider is set up, and a hook cannot seat the host's own subagents").
		Hint("`council status` shows how to add one")
}

// newPanel opens the council in dir, and builds the request for a review by the given seats.
func (h hook) newPanel(ctx context.Context, dir string, seats, environ []string) (p panel, err error) {
	if p.council, err = app.Open(ctx, app.Options{Dir: dir, Environ: environ, Deadline: h.deadline}); err != nil {
		return p, err
	}
	protocol, subject := request.Review, flags.Value{Name: "diff"}
	if h.plan != "" {
		protocol, subject = request.Plan, flags.Value{Name: "stdin", Text: "true"}
	}
	// Standing settings apply, but for those that would make a stop wait for more than its reviewers.
	given := []flags.Value{subject, {Name: "chair", Text: request.ChairNone}, {Name: "local", Text: "false"}}
	if len(seats) > 0 {
		given = append(given, flags.Value{Name: "providers", Text: strings.Join(seats, ",")})
	}
	if p.request, err = p.council.NewRequest(protocol, "", given...); err != nil {
		return p, err
	}
	p.reviewers, err = p.council.Destinations(p.request)
	return p, err
}

// runReview has the panel review one change. A run that failed is returned without an error, since it records its own.
func (st *stopHandler) runReview(ctx context.Context, job reviewJob) (*record.Run, error) {
	p, err := st.approvedPanel(ctx, job.dir, st.session.store.Variable())
	if err != nil {
		return nil, err
	}
	p.request.Range, p.request.Unrecorded, p.request.Private = job.Range(), job.Unrecorded, job.OnceIgnored
	p.council = p.council.OnBranch(job.Branch)
	run, err := p.council.StartForGate(ctx, p.request)
	if run == nil && fault.From(err).Code == fault.TooExpensive {
		// Review one part at each stop, so that a huge change cannot prevent all reviews.
		p.request.MaxParts = 1
		run, err = p.council.StartForGate(ctx, p.request)
	}
	if run == nil {
		return nil, err
	}
	return run, nil
}
