package text

// Nearest finds the name that word is most likely a misspelling of. Of two that
// are as near it takes the longer, since a letter is more often dropped than replaced.
func Nearest(word string, names []string) (nearest string, ok bool) {
	best := min(2, len(word)/3)
	for _, name := range names {
		if max(len(word)-len(name), len(name)-len(word)) > best {
			continue
		}
		if d := distance(word, name); d < best || d == best && len(name) > len(nearest) {
			nearest, best = name, d
		}
	}
	return nearest, nearest != ""
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
