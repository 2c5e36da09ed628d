package provider

import (
	"errors"
	"fmt"
	"time"
)

// Kind is the cause of a failed call.
type Kind string

// The kinds of failure, as they appear in the record.
const (
	Auth       Kind = "auth"
	Quota      Kind = "quota"
	RateLimit  Kind = "rate-limit"
	Server     Kind = "server"
	Network    Kind = "network"
	Timeout    Kind = "timeout"
	Stall      Kind = "stall"
	Model      Kind = "model"
	TooLarge   Kind = "too-large"
	Refused    Kind = "refused"
	Empty      Kind = "empty"
	Unreadable Kind = "unreadable"
	Budget     Kind = "budget"
	Other      Kind = "other"
)

// Error is a failed call: its kind, the vendor's own words and one next step.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Help    string `json:"help,omitempty"`
	// FitBytes is set when a prompt could not be shortened enough for a window of known size. It is the size that would fit.
	FitBytes int `json:"fit_bytes,omitempty"`
	// Transient failures are worth another attempt.
	Transient bool `json:"-"`
	// RetryAfter is the wait that the vendor asked for, if any.
	RetryAfter time.Duration `json:"-"`
	// Window and PromptTokens are the server's figures for a prompt that is TooLarge, or zero where it gave none.
	// The prompt and the answer together must fit the window.
	Window       int `json:"-"`
	PromptTokens int `json:"-"`
	// ImageTooLarge is set when the image is too large, so a shorter prompt would not help.
	ImageTooLarge bool `json:"-"`
	// Cause is the underlying error, if there is one. It is not stored.
	Cause error `json:"-"`
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Kind, e.Message) }

func (e *Error) Unwrap() error { return e.Cause }

// AsError returns the *Error in err, or describes err as one of kind Other.
func AsError(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	return &Error{Kind: Other, Message: err.Error(), Cause: err}
}

// Words gives the cause of a failure as a plain clause about the seat, or "" if the kind says too little.
func (k Kind) Words() string {
	return map[Kind]string{
		Auth: "its key or login was refused", Quota: "its account has no quota left", RateLimit: "it hit a rate limit",
		Server: "its server failed", Network: "it could not be reached", Model: "that model is not available",
		Timeout: "it took too long", Stall: "it took too long", TooLarge: "the material is too large for it",
		Refused: "it declined", Budget: "the budget ran out",
	}[k]
}
