package record

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy means that another process is working on the run.
var ErrBusy = errors.New("another process is working on this run")

const lockPoll = 20 * time.Millisecond

// Lock claims the run, waiting at most patience for it. The system frees the
// lock when its holder dies, however that happens.
func (d Dir) Lock(ctx context.Context, patience time.Duration) (unlock func(), err error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(d.File(lockFile), flock.SetPermissions(0o600))
	locked, err := lock.TryLockContext(waiting, lockPoll)
	switch {
	case locked:
		return func() { _ = lock.Unlock() }, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case waiting.Err() != nil:
		return nil, ErrBusy
	default:
		return nil, fmt.Errorf("locking the run: %w", err)
	}
}

// Busy reports whether some process is working on the run.
func (d Dir) Busy() bool {
	lock := flock.New(d.File(lockFile), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if free {
		_ = lock.Unlock()
	}
	return err == nil && !free
}

// RequestCancel tells whoever works on the run, now or later, to end it. A file
// does this on every system, and unlike a stored process id it cannot hit a stranger.
func (d Dir) RequestCancel() error { return d.Write(cancelFile, nil) }

// CancelRequested reports whether RequestCancel was called.
func (d Dir) CancelRequested() bool { return d.Has(cancelFile) }
