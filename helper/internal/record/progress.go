package record

// Progress sorts the ids of a review's findings by what has become of them. Refuted findings are in no list.
type Progress struct {
	New       []string `json:"new,omitempty"`
	StillOpen []string `json:"still_open,omitempty"`
	Fixed     []string `json:"fixed,omitempty"`
	Dismissed []string `json:"dismissed,omitempty"`
}

// ProgressOf sorts findings into a Progress, and keeps their order.
func ProgressOf(findings []Finding) (p Progress) {
	for _, f := range findings {
		switch {
		case f.State == StateOpen && f.New:
			p.New = append(p.New, f.ID)
		case f.State == StateOpen:
			p.StillOpen = append(p.StillOpen, f.ID)
		case f.State == StateFixed:
			p.Fixed = append(p.Fixed, f.ID)
		case f.State == StateDismissed:
			p.Dismissed = append(p.Dismissed, f.ID)
		}
	}
	return p
}

// IsClosed reports whether a finding is fixed or dismissed.
func (f Finding) IsClosed() bool { return f.State == StateFixed || f.State == StateDismissed }

// Label says in a word or two where a finding stands. It is "" in the runs of versions that kept no state.
func (f Finding) Label() string {
	switch {
	case f.State == StateOpen && f.Back:
		return "came back"
	case f.State == StateOpen && f.New:
		return "new"
	case f.State == StateOpen:
		return "still open"
	default:
		return string(f.State)
	}
}

// String gives the reason, and who dismissed the finding if that is known.
func (d Dismissal) String() string {
	if d.By == "" {
		return "Dismissed: " + d.Reason
	}
	return "Dismissed by " + d.By + ": " + d.Reason
}
