// Package fault defines the errors that a person or a host reads: a stable
// code, a message, and one next step.
package fault

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"syscall"

	"claude-council/helper/internal/text"
)

// Code names a kind of error. Programs match on it, so codes never change.
type Code string

// The codes that follow "error:" on stderr.
const (
	BadArg          Code = "BAD_ARG"
	BadConfig       Code = "BAD_CONFIG"
	BadStaging      Code = "BAD_STAGING"
	Contract        Code = "CONTRACT_MISMATCH"
	NotAllowed      Code = "NOT_ALLOWED"
	NotARepo        Code = "NOT_A_REPO"
	NoCases         Code = "NO_CASES"
	StdinTTY        Code = "STDIN_TTY"
	TooLarge        Code = "TOO_LARGE"
	TooExpensive    Code = "TOO_EXPENSIVE"
	NoProviders     Code = "NO_PROVIDERS"
	NoQuorum        Code = "NO_QUORUM"
	SessionNotFound Code = "SESSION_NOT_FOUND"
	NotYourTurn     Code = "NOT_YOUR_TURN"
	BadRecord       Code = "BAD_RECORD"
	Budget          Code = "BUDGET"
	Interrupted     Code = "INTERRUPTED"
	Cancelled       Code = "CANCELLED"
	Forge           Code = "FORGE"
	Internal        Code = "INTERNAL"
)

// IsUsage reports whether the caller has to change the command or its input.
func (c Code) IsUsage() bool {
	return slices.Contains([]Code{BadArg, BadConfig, BadStaging, Contract, NotAllowed, NotARepo, NoCases, StdinTTY, TooLarge, TooExpensive}, c)
}

// Error is a failure, with what the user can do about it in Help.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Help    string `json:"help,omitempty"`
	// cause is not stored, so an error read from a run's record has none.
	cause error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the error that caused this one, or nil.
func (e *Error) Unwrap() error { return e.cause }

// New formats an error as fmt.Errorf does: one %w in the format keeps the cause. Follow it with Hint.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Hint sets the next step.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Help = fmt.Sprintf(format, args...)
	return e
}

// Suggest replaces the next step if word looks like a misspelling of one of the names.
func (e *Error) Suggest(word string, names []string) *Error {
	if near, ok := text.Nearest(word, names); ok {
		return e.Hint("did you mean %s?", near)
	}
	return e
}

// From returns the *Error in err, or describes err as an internal one.
func From(err error) *Error {
	if f, ok := errors.AsType[*Error](err); ok {
		return f
	}
	if IsFullDisk(err) {
		return New(Internal, "the disk is full: %w", err).Hint("free some space, then run this again")
	}
	return New(Internal, "%w", err).Hint("if that names no cause that you can remove, please report it as a bug")
}

// IsFullDisk reports whether a write failed for lack of space, or at a quota or a limit on the size of files.
func IsFullDisk(err error) bool {
	const windowsDiskFull = 112
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.ENOSPC || errno == syscall.EDQUOT || errno == syscall.EFBIG || runtime.GOOS == "windows" && errno == windowsDiskFull
}

// Newer is the error for a file that a later version has stored. Its message
// makes sense without the hint, since some callers show it as a warning.
func Newer(what string, format, known int) *Error {
	return New(BadRecord, "%s has format %d, from a newer version of the plugin; this one reads up to %d", what, format, known).
		Hint("update the plugin; it was left untouched")
}
