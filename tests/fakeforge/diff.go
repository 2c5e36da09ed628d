package fakeforge

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// fileDiff is one file of a diff. status is git's letter for it.
type fileDiff struct {
	oldPath, newPath, patch string
	status                  byte
	lines                   []diffLine
}

// diffLine is a line of a hunk. An added line has no old number, and a removed one no new.
type diffLine struct{ old, new, hunk int }

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)`)

// diff compares two commits as both forges do, with renames and three lines of context.
func (r *repo) diff(from, to string) []fileDiff {
	files, known := r.diffs[from+to]
	if known || from == to {
		return files
	}
	list, patches, _ := strings.Cut(r.git("diff", "-M", "--raw", "-z", "-p", from, to), "\x00\x00")
	fields := strings.Split(list, "\x00")
	for _, patch := range strings.Split("\n"+patches, "\ndiff --git ")[1:] {
		file := fileDiff{status: strings.Fields(fields[0])[4][0], oldPath: fields[1], newPath: fields[1]}
		if fields = fields[2:]; file.status == 'R' {
			file.newPath, fields = fields[0], fields[1:]
		}
		if at := strings.Index(patch, "\n@@ "); at >= 0 {
			file.patch = patch[at+1:]
			file.lines = readHunks(file.patch)
		}
		files = append(files, file)
	}
	r.diffs[from+to] = files
	return files
}

func readHunks(patch string) (lines []diffLine) {
	var next diffLine
	for line := range strings.Lines(patch) {
		switch line[0] {
		case '@':
			start := hunkHeader.FindStringSubmatch(line)
			next.old, _ = strconv.Atoi(start[1])
			next.new, _ = strconv.Atoi(start[2])
			next.hunk++
		case '+':
			lines = append(lines, diffLine{new: next.new, hunk: next.hunk})
			next.new++
		case '-':
			lines = append(lines, diffLine{old: next.old, hunk: next.hunk})
			next.old++
		case ' ':
			lines = append(lines, next)
			next.old++
			next.new++
		}
	}
	return lines
}

func find[T any](items []T, matches func(T) bool) *T {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		return &items[at]
	}
	return nil
}

// file is nil for a path that the version does not change.
func (r *repo) file(v version, path string) *fileDiff {
	return find(r.diff(v.mergeBase, v.head), func(d fileDiff) bool { return d.newPath == path })
}

// follow gives the number that a line of an earlier commit has now, or 0 if it has been changed.
func (r *repo) follow(commit, path string, line int) int {
	file := find(r.diff(commit, r.now().head), func(d fileDiff) bool { return d.oldPath == path })
	if file == nil || line == 0 {
		return line
	}
	shift := 0
	for _, l := range file.lines {
		if l.old == line {
			return l.new
		}
		if l.old != 0 && l.new != 0 && l.old < line {
			shift = l.new - l.old
		}
	}
	return line + shift
}
