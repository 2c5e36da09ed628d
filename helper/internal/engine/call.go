package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
)

// makeCall asks a provider, and stores the call before it emits the event for its end. The call has no status if the
// run was stopped first.
func (e *Engine) makeCall(ctx context.Context, seat provider.Provider, s plannedCall, watcher *watcher, meter *meter) (call record.Call, saveErr error) {
	promptErr := e.Dir.SavePrompt(s.call.ID, s.Prompt.Pieces()...)
	defer watcher.stream.drop()
	req := provider.Request{
		Prompt: s.Prompt, Model: s.Seat.Model, Effort: s.Seat.Effort, Schema: s.Schema,
		Access: s.Access, Thread: s.Thread, Reused: s.Reused, Readable: s.Readable, Watcher: watcher,
		Patience: e.Waiting.patience(s.Turn), Meter: meter,
	}
	if s.Access == provider.WriteAccess {
		// This record stays if the run stops meanwhile. The workspace may have changed by then, so a replay must not repeat the call.
		call = asFailed(s.call, "the writer was started and has not finished; it is never started twice", "see what it changed with `git status`")
		if err := e.Dir.SaveCall(call); err != nil {
			call = asFailed(s.call, "the writer was not started, because that could not be recorded", "free some space, and ask again")
			return call, cmp.Or(e.saveAndEmit(call), err)
		}
	}
	if s.Image {
		req.Image = e.Image
	}
	started := eventFor(record.CallStarted, s.call)
	started.Shown = record.JoinLabels(s.call.Shown)
	e.Emit(started)
	watcher.began = e.Clock()
	reply, err := e.askToFit(ctx, seat, s, req)

	call = s.call
	call.Reply, call.Attempts, call.Offset = reply, slices.Concat(s.call.Attempts, watcher.attempts), watcher.began
	meter.setUsage(&call)
	call.Model = cmp.Or(reply.Model, s.Seat.Model)
	call.Vendor = s.Seat.VendorOf(call.Model)
	call.Seconds = roundToMillis(e.Clock() - call.Offset)
	late, isLate := errors.AsType[*lateError](context.Cause(ctx))
	short := meter.budgetError(reply, err)
	switch {
	case short != nil:
		saveErr = e.saveOutOfBudget(&call, short, meter)
		return call, cmp.Or(saveErr, promptErr)
	case err != nil && isLate:
		markLate(&call, late)
	case err != nil && ctx.Err() != nil || meter.costNoteErr != nil:
		// The run is stopping. The call is left without a status, so that a replay makes it again.
		meter.save()
		return s.call, promptErr
	case err != nil:
		call.Status, call.Error = record.CallFailed, provider.AsError(err)
	case strings.TrimSpace(reply.Text) == "":
		call.Status, call.Error = record.CallFailed, &provider.Error{Kind: provider.Empty, Message: "the answer was empty", Help: "ask again"}
	case reply.Cut != "":
		call.Status = record.Cut
	default:
		call.Status = record.OK
	}
	saveErr = e.saveAndEmit(call)
	meter.close(saveErr)
	return call, cmp.Or(saveErr, promptErr)
}

// saveOutOfBudget stores a call that ran out of money. It is not final: the call is made again when there is more.
func (e *Engine) saveOutOfBudget(call *record.Call, short *provider.Error, meter *meter) error {
	call.Status, call.Error, call.Cut = record.CallFailed, short, ""
	if call.Capped {
		call.CutAtTokens = meter.maxTokens
		call.Attempts = append(call.Attempts, provider.Attempt{Model: call.Model, Error: short})
	}
	err := e.Dir.SaveCall(*call)
	meter.close(err)
	event := eventFor(record.CallRetrying, *call)
	event.Detail = short.Error()
	e.Emit(event)
	return err
}

// markLate ends a call that its round has stopped waiting for. If it got stuck after sending some text, that text
// counts as a cut answer.
func markLate(call *record.Call, late *lateError) {
	call.Status = record.Late
	switch {
	case late.reason == "":
	case strings.TrimSpace(call.Text) != "":
		call.Status, call.Cut = record.Cut, late.reason
	default:
		call.Notes = append(call.Notes, lateNote(late.reason))
	}
}

func asFailed(call record.Call, message, help string) record.Call {
	call.Status, call.Error = record.CallFailed, &provider.Error{Kind: provider.Other, Message: message, Help: help}
	return call
}

// askRecovering turns a provider's panic into a failure of that one call.
func askRecovering(ctx context.Context, seat provider.Provider, req provider.Request) (reply provider.Reply, err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = &provider.Error{Kind: provider.Other, Message: fmt.Sprint("the provider crashed: ", crash), Help: "please report this as a bug"}
		}
	}()
	return seat.Ask(ctx, req)
}

// saveAndEmit stores a call that has ended, and emits its event.
func (e *Engine) saveAndEmit(call record.Call) error {
	err := e.Dir.SaveCall(call)
	event := eventFor(record.CallEnded, call)
	event.Status, event.Cached, event.Seconds, event.Detail = string(call.Status), call.Cached, call.Seconds, call.Cut
	if call.Error != nil {
		event.Detail = call.Error.Error()
	}
	e.Emit(event)
	return err
}

func eventFor(what record.EventType, call record.Call) record.Event {
	return record.Event{Type: what, Call: call.ID, Round: call.Round, Seat: call.Seat, Model: call.Model, Chair: call.Chair}
}
