package live

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
	reportview "claude-council/helper/internal/view"
)

// state is a call's status, as the view shows it.
type state struct {
	name, symbol string
	colour       shade
}

var (
	queued   = state{"queued", "·", grey}
	querying = state{"querying", "", yellow} // its symbol is the spinner
	retrying = state{"retrying", "↻", orange}
	withHost = state{"with host", "·", grey}
	complete = state{"complete", "✓", green}
	cached   = state{"cached", "✓", teal}
	cutShort = state{"cut short", "!", orange}
	late     = state{"late", "!", orange}
	failed   = state{"error", "✗", red}
	// stopped is for a call that was running when its run ended, and unasked for a seat that had no call.
	stopped = state{"stopped", "!", orange}
	unasked = state{"not asked", "·", grey}
)

func (s state) running() bool { return s == querying || s == retrying }

// call is what a watcher knows of one call. Its words are not yet printable.
type call struct {
	id, round, seat, model string
	chair, ended           bool
	state                  state
	// note says why the call failed, or is being tried again.
	note    string
	began   time.Time
	seconds float64
	tokens  int
	usd     *float64
	answer  splitter
	names   reportview.Names
}

// feed follows a run by reading its directory, and never writes to it.
type feed struct {
	dir   store.Dir
	run   *record.Run
	calls []*call
	byID  map[string]*call
	// resumed is when a process last took up the run.
	resumed time.Time

	// logOffset is how much of the event log has been read.
	logOffset int64
	inspected time.Time
}

// inspectEvery is how often to check that the run's process is alive.
const inspectEvery = 500 * time.Millisecond

func newFeed(dir store.Dir) (*feed, error) {
	run, err := dir.Inspect()
	return &feed{dir: dir, run: run, byID: map[string]*call{}}, err
}

// poll reads new events and streamed text. It fails if the run can no longer be read.
func (f *feed) poll(now time.Time) (changed bool, err error) {
	stale := f.inspected.IsZero()
	for {
		events, next := f.dir.Events(f.logOffset)
		if next == f.logOffset {
			break
		}
		f.logOffset, changed = next, true
		for _, e := range events {
			f.apply(e)
			stale = stale || e.Type == record.RunBegun || e.Type == record.RunStopped
		}
	}
	if now.Sub(f.inspected) >= inspectEvery {
		f.inspected = now
		died := f.run.Status == record.Running && !f.dir.Active()
		stale = stale || died || !f.dir.HasRun()
	}
	if stale {
		if err := f.inspect(); err != nil {
			return false, err
		}
	}
	for _, c := range f.calls {
		if !c.state.running() {
			continue
		}
		if words := f.dir.Stream(c.id, int64(c.answer.bytes)); words != "" {
			c.answer.add(words)
			c.state, c.note, changed = querying, "", true
		}
	}
	return changed || stale, nil
}

// call returns the call with this id, and adds it if it is new.
func (f *feed) call(id string) *call {
	if f.byID[id] == nil {
		f.byID[id] = &call{id: id, answer: splitter{pieceSize: byBlock}}
		f.calls = append(f.calls, f.byID[id])
	}
	return f.byID[id]
}

// apply updates the feed with one event.
func (f *feed) apply(e record.Event) {
	if e.Type == record.RunBegun {
		f.resumed = e.Time
	}
	if e.Type == record.RunBegun || e.Type == record.RunStopped {
		f.stopCalls(e.Time)
	}
	if e.Call == "" {
		return
	}
	c := f.call(e.Call)
	switch e.Type {
	case record.CallStarted:
		*c = call{id: c.id, round: e.Round, seat: e.Seat, model: e.Model, chair: e.Chair, state: querying, began: e.Time, answer: splitter{pieceSize: byBlock}}
		c.names = reportview.NamesFor(f.run, e.Labels())
	case record.CallQueued:
		c.state = queued
	case record.CallActive:
		if c.state == queued {
			c.state, c.began = querying, e.Time
		}
	case record.CallRetrying:
		c.state, c.note, c.answer = retrying, e.Detail, splitter{pieceSize: byBlock}
	case record.CallEnded:
		stored, err := f.dir.LoadCall(e.Call)
		if err != nil { // as on a full disk
			stored = record.Call{Round: e.Round, Seat: e.Seat, Chair: e.Chair, Status: record.CallStatus(e.Status), Seconds: e.Seconds}
		}
		f.end(c, stored)
	}
}

// end fills in a finished call from its record.
func (f *feed) end(c *call, stored record.Call) {
	c.names = reportview.NamesFor(f.run, stored.Shown)
	c.round, c.seat, c.chair, c.model = stored.Round, stored.Seat, stored.Chair, cmp.Or(stored.Model, c.model)
	c.ended, c.seconds, c.tokens, c.usd, c.note = true, stored.Seconds, stored.Usage.OutputTokens, stored.Usage.USD, stored.Cut
	if stored.Text != "" {
		c.answer = splitter{pieceSize: byBlock}
		c.answer.add(stored.Text)
	}
	if e := stored.Error; e != nil {
		c.note = strings.TrimSuffix(text.Clip(e.Error(), 600)+"\n\n"+e.Help, "\n\n")
	}
	c.state = cmp.Or(endStates[stored.Status], failed)
	if stored.Cached {
		c.state = cached
	}
}

var endStates = map[record.CallStatus]state{record.OK: complete, record.Cut: cutShort, record.Late: late}

func (f *feed) stopCalls(now time.Time) {
	for _, c := range f.calls {
		if c.state.running() || c.state == queued {
			c.state, c.seconds = stopped, now.Sub(c.began).Seconds()
		}
	}
}

// inspect reloads the run's record. Once the run has stopped, the record overrides the event log.
func (f *feed) inspect() error {
	run, err := f.dir.Inspect()
	if err != nil {
		return err
	}
	f.run = run
	if run.Status == record.Running {
		return nil
	}
	for _, stored := range run.Calls {
		if c := f.call(stored.ID); !c.ended {
			f.end(c, stored)
		}
	}
	for _, c := range f.calls {
		if !c.ended {
			c.state = stopped
		}
	}
	for _, task := range run.Tasks {
		if c := f.call(task.ID); !c.ended && run.Status == record.Waiting {
			c.round, _, _ = strings.Cut(task.ID, ".")
			c.seat, c.model, c.state = task.Seat, task.Model, withHost
			c.chair = c.round == record.SynthesisRound || !slices.ContainsFunc(run.Seats, func(s record.Seat) bool { return s.ID == task.Seat })
		}
	}
	return nil
}

// elapsed is the time for which the run has been worked on.
func (f *feed) elapsed(now time.Time) time.Duration {
	took := time.Duration(f.run.Seconds * float64(time.Second))
	if f.run.Status == record.Running && !f.resumed.IsZero() {
		took += now.Sub(f.resumed)
	}
	return took
}

// row is one seat's calls; those that it made as chair get a row of their own. Its names are safe to print.
type row struct {
	name, model, role string
	shade             shade
	chair             bool
	// calls is never empty, and ends with the newest.
	calls []*call
}

// last is the call that a row shows: the first that is running, since a seat may have several, or else the newest.
func (r row) last() *call {
	if i := slices.IndexFunc(r.calls, func(c *call) bool { return c.state.running() }); i >= 0 {
		return r.calls[i]
	}
	return r.calls[len(r.calls)-1]
}

// rows groups the calls by seat, in the roster's order.
func (f *feed) rows() []row {
	type key struct {
		seat  string
		chair bool
	}
	var order []key
	calls := map[key][]*call{}
	for _, seat := range f.run.Seats {
		order, calls[key{seat.ID, false}] = append(order, key{seat.ID, false}), nil
	}
	for _, c := range f.calls {
		k := key{c.seat, c.chair}
		if _, listed := calls[k]; !listed {
			order = append(order, k)
		}
		calls[k] = append(calls[k], c)
	}
	rows := make([]row, len(order))
	for i, k := range order {
		seat, _ := f.run.Seat(k.seat)
		r := row{name: label(k.seat), role: label(seat.Role.Name), chair: k.chair, calls: calls[k]}
		if r.calls == nil && f.run.Status.Final() {
			r.calls = []*call{{state: unasked}}
		} else if r.calls == nil {
			r.calls = []*call{{state: queued}}
		}
		if k.chair && r.last().round == record.AnalysisRound {
			r.role = "Analyst"
		} else if k.chair {
			r.role = "Chair"
		}
		model := cmp.Or(r.last().model, seat.Model)
		r.model, r.shade = label(model), shadeOf(seat.VendorOf(model))
		rows[i] = r
	}
	return rows
}

// label makes an untrusted name one short printable line.
func label(name string) string { return text.Line(text.Head(name, 400)) }
