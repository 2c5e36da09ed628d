package request

// VoteOptions are the flags that belong to vote.
type VoteOptions struct{}

var voteOptions []option
