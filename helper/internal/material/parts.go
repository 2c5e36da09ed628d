package material

import (
	"slices"
	"strconv"
)

// Part is as much of the material as fits one prompt.
type Part []Listing

// OfPart returns the material of one part as judges see it: with numbered lines, and with the omissions of the whole.
func (m Material) OfPart(part Part) Material {
	m.Items, m.Background = nil, nil
	for _, listing := range part {
		listing.Text = Numbered(listing.Lines)
		m.Items = append(m.Items, listing.Item)
	}
	return m
}

// Parts divides material that was gathered for a review. There is always at least one.
// Groups and files stay whole where that fits, and a change's context is in every part where that does.
func (m Material) Parts() []Part {
	repeated, divided, room := m.layOut()
	if room == 0 {
		return []Part{divided}
	}
	var parts []Part
	for _, keep := range []wholeness{wholeGroups, wholeFiles, wholeLines} {
		if parts = divided.divide(room, keep); len(parts) <= m.Review.MostParts {
			break
		}
	}
	for i := range parts {
		parts[i] = slices.Concat(repeated, parts[i])
	}
	return parts
}

// layOut separates what every part repeats from what is divided, and says how much room a part has for that.
// The room is zero if one part holds it all.
func (m Material) layOut() (repeated, divided Part, room int) {
	var all, context, change Part
	for _, item := range m.Sent() {
		listing := List(item)
		all = append(all, listing)
		if item.Kind == KindDiff {
			change = append(change, listing)
		} else {
			context = append(context, listing)
		}
	}
	if m.Review == nil || m.Review.MostParts == 1 || all.size() <= m.Review.PartBytes {
		return nil, all, 0
	}
	room = m.Review.PartBytes - context.size()
	if room < m.Review.PartBytes/2 || change.size() > room*m.Review.MostParts {
		return nil, all, m.Review.PartBytes
	}
	return context, change, room
}

// wholeness is the largest unit that a division keeps in one part, where it fits.
type wholeness int

const (
	wholeLines wholeness = iota
	wholeFiles
	wholeGroups
)

func (l Line) size() int { return len(l.Sign) + len(l.Text) + 1 }

func (p Part) size() (bytes int) {
	for _, listing := range p {
		for _, line := range listing.Lines {
			bytes += line.size()
		}
	}
	return bytes
}

// divide starts a new part after every room bytes, so that a part is over by less than one line.
// It starts one early rather than split a unit that would fit the next.
func (p Part) divide(room int, keep wholeness) []Part {
	parts, used := []Part{nil}, 0
	fitsOnlyNext := func(unit Part) bool {
		size := unit.size()
		return used > 0 && used+size > room && size <= room
	}
	for i, listing := range p {
		if keep >= wholeFiles && fitsOnlyNext(p[i:i+1]) || keep == wholeGroups && fitsOnlyNext(p.groupStartingAt(i)) {
			used = room
		}
		for rest := listing.Lines; len(rest) > 0; {
			if used >= room {
				parts, used = append(parts, nil), 0
			}
			n := 0
			for ; n < len(rest) && (n == 0 || used < room); n++ {
				used += rest[n].size()
			}
			last := &parts[len(parts)-1]
			*last, rest = append(*last, Listing{Item: listing.Item, Lines: rest[:n]}), rest[n:]
		}
	}
	return parts
}

// groupStartingAt returns the group whose first listing is p[i], or nil.
func (p Part) groupStartingAt(i int) Part {
	group, end := p[i].Group, i
	if group == 0 || i > 0 && p[i-1].Group == group {
		return nil
	}
	for end < len(p) && p[end].Group == group {
		end++
	}
	return p[i:end]
}

// Divide splits a part into smaller ones of about so many bytes, line numbers not counted.
func (p Part) Divide(bytes int) []Part { return p.divide(bytes, wholeFiles) }

// Span is a range of lines in a file.
type Span struct {
	Path        string
	First, Last int
}

// Only keeps the lines that lie in one of the spans. It reports false if a span has none.
func (p Part) Only(spans []Span) (Part, bool) {
	var kept Part
	found := make([]bool, len(spans))
	for _, listing := range p {
		var lines []Line
		skipped := 0
		for _, line := range listing.Lines {
			wanted := false
			for i, s := range spans {
				if s.Path == listing.Path && line.Number >= max(s.First, 1) && line.Number <= s.Last {
					found[i], wanted = true, true
				}
			}
			if !wanted {
				skipped++
				continue
			}
			if skipped > 0 {
				lines = append(lines, Line{Text: "[… " + strconv.Itoa(skipped) + " lines not shown]"})
			}
			lines, skipped = append(lines, line), 0
		}
		if len(lines) > 0 {
			listing.Cut = listing.Cut || len(lines) < len(listing.Lines)
			listing.Lines = lines
			kept = append(kept, listing)
		}
	}
	return kept, !slices.Contains(found, false)
}
