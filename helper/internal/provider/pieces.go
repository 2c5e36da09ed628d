package provider

// Pieces is Whole before it is joined, for a writer that would rather not copy
// a context of megabytes once for every seat.
func (p Prompt) Pieces() []string {
	var pieces []string
	for _, part := range []string{p.System, p.Context, p.Task} {
		if part == "" {
			continue
		}
		if len(pieces) > 0 {
			pieces = append(pieces, "\n\n")
		}
		pieces = append(pieces, part)
	}
	return pieces
}
