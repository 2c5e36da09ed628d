package record

// Recall is a Memory held against the change under review. It is part of a run's input, so that a replay reads no file.
type Recall struct {
	Memory Memory `json:"memory"`
	// Branch is where the next memory is saved. It is nil if the caller keeps it.
	Branch *Branch `json:"branch,omitempty"`
	// Now describes this change. Its Run and Judges are empty.
	Now Baseline `json:"now"`
	// Uncommitted is set if the change has work that no commit holds.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Continues is set if the memory's baseline counts for this review, and Unchanged if it is this very change.
	Continues bool `json:"continues,omitempty"`
	Unchanged bool `json:"unchanged,omitempty"`
	// NewLines has, for each file that the baseline has too, the lines that it lacks. A removed line's number is negative.
	NewLines map[string][]int `json:"new_lines,omitempty"`
	// Carried are the memory's findings that concern this change.
	Carried []Carried `json:"carried,omitempty"`
}

// Carried is a remembered finding, at the place and in the state that the new code gives it.
type Carried struct {
	Remembered
	// Intact is set if its lines are still there, unchanged.
	Intact bool `json:"intact,omitempty"`
	// OldCode is its line as it was, if that has changed.
	OldCode string `json:"old_code,omitempty"`
	// AddedAbove is set for a dismissed one that has a new line just above it.
	AddedAbove bool `json:"added_above,omitempty"`
	// Due is set if a checker has to test it against the new code.
	Due bool `json:"due,omitempty"`
}

// Branch names the owner of a memory.
type Branch struct {
	// Project is the path of the repository's main working tree.
	Project string `json:"project"`
	Name    string `json:"name"`
}
