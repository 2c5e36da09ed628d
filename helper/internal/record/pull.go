package record

// Pull is the pull or merge request that a run reviews, as it was when the run began.
type Pull struct {
	URL string `json:"url"`
	// Base and Head are the hashes of its two ends.
	Base string `json:"base"`
	Head string `json:"head"`
	// Branch is the local branch that was checked out, if it is the request's. Unpushed is set if that had work which Head lacks.
	Branch   string `json:"branch,omitempty"`
	Unpushed bool   `json:"unpushed,omitempty"`
	// Continues is the digest of the posted state that this run goes on from, or "" if there was none.
	Continues string `json:"continues,omitempty"`
	// Heard names the replies and resolved threads that the findings already reflect.
	Heard []string `json:"heard,omitempty"`
	// Posting says in a sentence what came of --post.
	Posting string `json:"posting,omitempty"`
}

// Write is one thing that posting a review would do. Action is plain text, and Body a comment's Markdown.
type Write struct {
	Action string `json:"action"`
	Body   string `json:"body,omitempty"`
}
