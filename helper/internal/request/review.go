package request

// ReviewOptions are the flags that belong to review.
type ReviewOptions struct{}

var reviewOptions []option
