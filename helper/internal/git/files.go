package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Unstaged lists the tracked paths that may differ on disk from the index.
func (r Repo) Unstaged(ctx context.Context) ([]string, error) {
	return r.list(ctx, "diff-files", "--name-only", "-z", "--ignore-submodules=dirty")
}

// HasEdits reports whether a tracked file differs from HEAD.
func (r Repo) HasEdits(ctx context.Context) bool {
	// Unlike a list of names, counts of lines leave out a file that was only touched.
	counts, _ := r.list(ctx, Span{From: "HEAD"}.diffArgs("--numstat", "-z")...)
	return len(counts) > 0
}

// Conflicts lists the paths whose conflict has not been resolved.
func (r Repo) Conflicts(ctx context.Context) ([]string, error) {
	records, err := r.list(ctx, "ls-files", "-z", "--unmerged")
	for i, record := range records {
		_, records[i], _ = strings.Cut(record, "\t")
	}
	return slices.Compact(records), err
}

// CanOpen reports whether a file can be read. Git fails as a whole if it is given one that cannot.
func CanOpen(path string) bool {
	file, err := os.Open(path)
	return err == nil && file.Close() == nil
}

// Filters gives the filter that .gitattributes names for each of the paths that has one.
func (r Repo) Filters(ctx context.Context, paths []string) (map[string]string, error) {
	filters := map[string]string{}
	if len(paths) == 0 {
		return filters, nil
	}
	out, _, err := r.Exec(ctx, JoinNUL(paths), "check-attr", "-z", "--stdin", "filter")
	for record := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(record) == 3 && record[2] != "unspecified" && record[2] != "unset" {
			filters[record[0]] = record[2]
		}
	}
	return filters, err
}

// LFSObject is the path at which git-lfs keeps the content with this SHA-256, if it has fetched it.
func (r Repo) LFSObject(sum string) string {
	return filepath.Join(r.CommonDir(), "lfs", "objects", sum[:2], sum[2:4], sum)
}

// HiddenEdits lists the files that differ on disk from the index, though git was told not to
// look at them: by assume-unchanged, skip-worktree or core.ignoreStat.
func (r Repo) HiddenEdits(ctx context.Context) ([]string, error) {
	records, err := r.list(ctx, "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return nil, err
	}
	var edited, files, hashes []string
	for _, record := range records {
		// A record is "TAG MODE HASH STAGE\tPATH". These tags mark the files that git does not look at.
		if !strings.ContainsAny(record[:1], "hsS") {
			continue
		}
		state, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(state)
		mode, hash, onDisk := fields[1], fields[2], filepath.Join(r.Root, path)
		switch info, err := os.Lstat(onDisk); {
		case err != nil: // outside a sparse checkout, or deleted
		case info.Mode().IsRegular() && CanOpen(onDisk):
			files, hashes = append(files, path), append(hashes, hash)
		case info.Mode().IsRegular():
			edited = append(edited, path)
		case info.Mode()&os.ModeSymlink != 0:
			target, _ := os.Readlink(onDisk)
			if stored, _ := r.run(ctx, "cat-file", "blob", hash); mode != ModeLink || stored != target {
				edited = append(edited, path)
			}
		}
	}
	for batch := range slices.Chunk(files, 100) {
		out, err := r.run(ctx, append([]string{"hash-object", "--"}, batch...)...)
		if err != nil {
			return nil, err
		}
		for i, hash := range strings.Fields(out) {
			if hash != hashes[i] {
				edited = append(edited, batch[i])
			}
		}
		hashes = hashes[len(batch):]
	}
	return edited, nil
}

// Ignores reports whether a rule ignores path itself, or a directory above it.
func (r Repo) Ignores(ctx context.Context, path string) bool {
	_, err := r.run(ctx, "check-ignore", "--quiet", "--", "./"+path)
	return err == nil && path != "."
}

// Tracks reports whether path, or anything under it, is in the index in any letter case.
func (r Repo) Tracks(ctx context.Context, path string) (bool, error) {
	rel, err := filepath.Rel(r.Root, path)
	if err != nil {
		return false, err
	}
	out, err := r.run(ctx, "ls-files", "--", ":(literal,icase)"+filepath.ToSlash(rel))
	return out != "", err
}

// Files lists what is under dir and not ignored, tracked or not.
func (r Repo) Files(ctx context.Context, dir string) ([]string, error) {
	paths, err := r.list(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(literal)"+dir)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// Ignored lists what git ignores under dir. A directory ignored whole is one entry, ending in a slash.
func (r Repo) Ignored(ctx context.Context, dir string) ([]string, error) {
	return r.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", ":(literal)"+dir)
}

// Untracked lists the new files that are not ignored. An entry that ends
// in a slash is a repository of its own, or a directory that cannot be read.
func (r Repo) Untracked(ctx context.Context) ([]string, error) {
	return r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
}

// Mentioning lists those of the paths that hold a word, in any letter case, in a commit or tree. A failure counts as no match.
func (r Repo) Mentioning(ctx context.Context, tree, word string, paths []string) (found []string) {
	for batch := range slices.Chunk(paths, 100) {
		args := []string{"grep", "-z", "-l", "-i", "-F", "--no-color", "--no-textconv", "--full-name", "-e", word, tree, "--"}
		for _, path := range batch {
			args = append(args, ":(literal)"+path)
		}
		matches, _ := r.list(ctx, args...)
		for _, match := range matches {
			found = append(found, strings.TrimPrefix(match, tree+":"))
		}
	}
	return found
}
