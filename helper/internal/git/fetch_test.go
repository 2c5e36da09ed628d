package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFetchMergeBaseDeepensOnlyWhatIsShallow(t *testing.T) {
	dir := t.TempDir()
	environ := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	in := func(name, stdin string, args ...string) string {
		t.Helper()
		out, _, err := Repo{Root: filepath.Join(dir, name), environ: environ}.Exec(t.Context(), stdin, args...)
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(out)
	}
	// The branch leaves main at its 1000th commit, and each then gets more commits than a first fetch brings.
	var history strings.Builder
	for i := 1; i <= 1200; i++ {
		branch, from := "main", ""
		if i > 1100 {
			branch = "feature"
		}
		if i == 1101 {
			from = "from :1000\n"
		}
		fmt.Fprintf(&history, "commit refs/heads/%s\nmark :%d\ncommitter a <a@example.com> %d +0000\ndata 0\n%s\n", branch, i, i, from)
	}
	in("", "", "init", "-q", "--bare", "-b", "main", "origin")
	in("origin", history.String(), "fast-import", "--quiet")
	url := "file://" + filepath.ToSlash(filepath.Join(dir, "origin"))
	base, head, want := in("origin", "", "rev-parse", "main"), in("origin", "", "rev-parse", "feature"), in("origin", "", "merge-base", "main", "feature")

	for name, c := range map[string]struct {
		create  []string
		shallow string
	}{
		"full":    {[]string{"clone", "-q", "--single-branch", url}, "false"},
		"shallow": {[]string{"clone", "-q", "--depth=1", "--branch=feature", url}, "true"},
		"empty":   {[]string{"init", "-q"}, "true"},
	} {
		in("", "", append(c.create, name)...)
		refs := in(name, "", "for-each-ref")
		got, err := Repo{Root: filepath.Join(dir, name), environ: environ}.FetchMergeBase(t.Context(), []string{url + "-gone", url}, base, head)
		if got != want || err != nil {
			t.Errorf("%s: the merge base is %q (%v), want %s", name, got, err, want)
		}
		if shallow := in(name, "", "rev-parse", "--is-shallow-repository"); shallow != c.shallow || in(name, "", "for-each-ref") != refs {
			t.Errorf("%s: shallow is %s, want %s with no ref changed", name, shallow, c.shallow)
		}
	}
}
