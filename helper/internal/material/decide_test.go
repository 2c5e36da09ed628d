package material

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCapsHoldForNamedFiles(t *testing.T) {
	for _, c := range []struct{ files, lines, budget, wantFiles, wantBytes int }{
		{files: 25, lines: 1, wantFiles: 20, wantBytes: 200},
		{files: 1, lines: 4000, wantFiles: 1, wantBytes: 30000},
		{files: 7, lines: 3000, wantFiles: 6, wantBytes: 160000},
		{files: 25, lines: 4000, budget: 1 << 20, wantFiles: 25, wantBytes: 1000000},
	} {
		dir, req := t.TempDir(), Request{Budget: c.budget}
		for i := range c.files {
			req.Files = append(req.Files, fmt.Sprint(i, ".txt"))
			if err := os.WriteFile(filepath.Join(dir, req.Files[i]), []byte(strings.Repeat("ten bytes\n", c.lines)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		req.Cap()
		m, size := gatherIn(t, dir, req), 0
		for _, item := range m.Items {
			size += len(item.Text)
		}
		if lost := size < c.files*c.lines*10; len(m.Items) != c.wantFiles || size != c.wantBytes || lost != (len(m.Manifest.Omitted) > 0) {
			t.Errorf("%+v: %d files of %d bytes, and %v left out", c, len(m.Items), size, m.Manifest.Omitted)
		}
	}
}

func TestTestsAreFoundByName(t *testing.T) {
	f := finder{project: []string{
		"a/db_test.go", "b/db_test.go", "tests/test_cart.py", "src/api.spec.ts", "test/UserTest.java", "spec/order_spec.rb", "latest.py",
	}}
	for file, want := range map[string]string{
		"b/db.go": "b/db_test.go", "c/db.go": "", "shop/cart.py": "tests/test_cart.py", "src/api.ts": "src/api.spec.ts",
		"main/User.java": "test/UserTest.java", "lib/order.rb": "spec/order_spec.rb", "la.py": "", "a/db_test.go": "",
	} {
		if got := f.testOf(file); got != want {
			t.Errorf("the test of %s is %q", file, got)
		}
	}
}

func TestOutsideARepositoryOnlyTheTopAndWhatIsNamedAreLookedAt(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "home")
	for _, name := range []string{"AGENTS.md", "notes/plan.md", "private/diary.md", "../above.md"} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte("text\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	dir, _ = filepath.EvalSymlinks(dir)
	var got []string
	for _, item := range gatherIn(t, dir, Request{Related: Related{Question: "Follow notes/plan.md, diary.md or ../above.md?", Files: 8}}).Items {
		got = append(got, item.Path)
	}
	if !slices.Equal(got, []string{"notes/plan.md", "AGENTS.md"}) {
		t.Errorf("attached %v", got)
	}
}
