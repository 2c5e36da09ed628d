package history

import "testing"

func TestAQuietCaseChangesCode(t *testing.T) {
	for _, c := range []struct {
		subject, path, line string
		want                bool
	}{
		{"Retry on EOF", "proxy.go", "return retry(err)", true},
		{"Set the default", "main.c", "*p = 1;", true},
		{"Raise the limit", "limit.h", "#define LIMIT 9", true},
		{"I'm so tired of typos", "proxy.go", `log("the")`, false},
		{"ci: use a newer runner", "build.sh", "make", false},
		{"Tweak issue form", ".github/ISSUE_TEMPLATE/form.yml", "name: bug", false},
		{"Run more", ".github/run.sh", "make", false},
		{"Say how to build", "main.go", "// Use xcaddy.", false},
		{"Say how to build", "BUILDING.txt", "Run make.", false},
	} {
		if got := maybeCodeChange(c.subject) && addsCode(edit{path: c.path, added: []string{c.line}}); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
