package codebase

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"claude-council/helper/internal/git"
)

// batchBytes is about how much one git process is asked to print.
const batchBytes = 16 << 20

// Open returns the view of one end of a git.Span: the hash of a commit or tree, git.Index or git.WorkingTree.
func Open(ctx context.Context, repo git.Repo, end string, policy Policy) (*View, error) {
	if end == git.WorkingTree {
		paths, err := repo.Files(ctx, ".")
		return openFolder(repo.Root, paths, policy), err
	}
	o := newObjects(repo)
	files, err := o.list(ctx, end)
	return newView(o, files, policy), err
}

// objects reads what git has stored. It uses plumbing alone, which no setting or attribute changes.
type objects struct{ repo git.Repo }

func newObjects(repo git.Repo) objects {
	// Git before 2.45 may not know the first variable. The second leaves it no way to fetch.
	return objects{repo.WithEnv("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")}
}

func (o objects) git(ctx context.Context, stdin string, args ...string) (string, error) {
	out, _, err := o.repo.Exec(ctx, stdin, args...)
	return out, err
}

func checkHash(hash string) error {
	if hash == "" || strings.Trim(hash, "0123456789abcdef") != "" {
		return fmt.Errorf("%q is not the hash of a commit", hash)
	}
	return nil
}

func (o objects) list(ctx context.Context, end string) ([]*file, error) {
	list, hashField, tip := []string{"ls-tree", "-r", "-z", "--full-tree", end}, 2, end+"^{tree}"
	if end == git.Index {
		list, hashField, tip = []string{"ls-files", "-z", "--stage"}, 1, "--indexed-objects"
	} else if err := checkHash(end); err != nil {
		return nil, err
	}
	records, err := o.git(ctx, "", list...)
	if err != nil {
		return nil, err
	}
	// In a partial clone, any other command would try to fetch what is absent, or fail at it.
	var absent string
	if promisors, _ := o.git(ctx, "", "config", "--get-regexp", `^(extensions\.partialclone|remote\..*\.(promisor|partialclonefilter))$`); promisors != "" {
		absent, err = o.git(ctx, "", "rev-list", "--objects", "--quiet", "--missing=print", tip, "--")
	}
	missing := map[string]bool{}
	for hash := range strings.FieldsSeq(absent) {
		missing[strings.TrimPrefix(hash, "?")] = true
	}
	var files []*file
	for record := range strings.SplitSeq(records, "\x00") {
		state, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(state)
		// A conflict has no one staged text.
		if len(fields) != 3 || end == git.Index && fields[2] != "0" {
			continue
		}
		f := &file{path: path, hash: fields[hashField]}
		if fields[0] == git.ModeLink || fields[0] == git.ModeSubmodule {
			f.refusal = refusedSpecial
		} else if missing[f.hash] {
			f.refusal = refusedMissing
		}
		files = append(files, f)
	}
	return files, err
}

func hashes(files []*file) string {
	var out strings.Builder
	for _, f := range files {
		out.WriteString(f.hash + "\n")
	}
	return out.String()
}

func (o objects) measure(ctx context.Context, files []*file) error {
	out, err := o.git(ctx, hashes(files), "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return err
	}
	for _, f := range files {
		var size string
		size, out, _ = strings.Cut(out, "\n")
		if f.size, err = strconv.Atoi(size); err != nil {
			f.refusal = refusedMissing
		}
	}
	return nil
}

func (o objects) read(ctx context.Context, files []*file) error {
	for len(files) > 0 {
		n := 0
		for bytes := 0; n < len(files) && bytes < batchBytes; n++ {
			bytes += files[n].size
		}
		out, err := o.git(ctx, hashes(files[:n]), "cat-file", "--buffer", "--batch=%(objectname)")
		if err != nil {
			return err
		}
		for _, f := range files[:n] {
			rest, found := strings.CutPrefix(out, f.hash+"\n")
			if !found || len(rest) <= f.size {
				return fmt.Errorf("git did not print the content of %q", f.path)
			}
			f.fill(rest[:f.size])
			out = rest[f.size+1:]
		}
		files = files[n:]
	}
	return nil
}

func (o objects) target(ctx context.Context, f *file) string {
	if f.refusal != refusedSpecial {
		return ""
	}
	target, _ := o.git(ctx, "", "cat-file", "blob", f.hash) // it fails for a submodule
	return target
}
