package council

import "claude-council/helper/internal/provider"

// Provider sends one prompt to one model. Its one method is
//
//	Ask(context.Context, ProviderRequest) (ProviderReply, error)
//
// Calls come concurrently, and must return when the context ends. A panic fails only its call. To fail, return a
// *[ProviderError], which is tried again if it is Transient. For a shortened answer, give the reason in Cut.
// The reply's Model, or else NAME_VENDOR in the environment, tells its vendor.
//
// Its name in [Options] may hold lower-case letters, digits, "-" and "_", and hides a built-in provider of that name.
type Provider = provider.Provider

// ProviderFunc adapts a function to Provider.
type ProviderFunc = provider.Func

// ProviderRequest is one call to a model. Its System and User() are the prompt, and Whole() is both as one text.
//
// Its fields are System, Context, Task, Model, Effort, Image, Schema, Access, Thread, Reused, MaxTokens, Readable,
// Patience, Meter, Watcher. See [provider.Request].
type ProviderRequest = provider.Request

// ProviderReply is a model's answer.
//
// Its fields are Text, Model, Cut, Sources, Usage, WithoutImage, Fallback, Notes, Cached, Payer, Capped, Unconfirmed.
// See [provider.Reply].
type ProviderReply = provider.Reply

// Usage is what a call used and cost.
//
// Its fields are InputTokens, CachedTokens, CacheWriteTokens, OutputTokens, USD, Estimated, MostUSD. See
// [provider.Usage].
type Usage = provider.Usage

// ProviderError is a failed call.
//
// Its fields are Kind, Message, Help, FitBytes, Transient, RetryAfter, Window, PromptTokens, ImageTooLarge, Cause. See
// [provider.Error].
type ProviderError = provider.Error

// FailureKind is why a call failed.
type FailureKind = provider.Kind

// The kinds of failure that a provider can report.
const (
	FailureAuth       = provider.Auth
	FailureQuota      = provider.Quota
	FailureRateLimit  = provider.RateLimit
	FailureServer     = provider.Server
	FailureNetwork    = provider.Network
	FailureTimeout    = provider.Timeout
	FailureStall      = provider.Stall
	FailureModel      = provider.Model
	FailureTooLarge   = provider.TooLarge
	FailureRefused    = provider.Refused
	FailureEmpty      = provider.Empty
	FailureUnreadable = provider.Unreadable
	FailureBudget     = provider.Budget
	FailureOther      = provider.Other
)
