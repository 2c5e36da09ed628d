package record

// Review is the result of a review of a change or a plan.
type Review struct{}
