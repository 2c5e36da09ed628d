package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	if sandbox.New(t).Must("council", "reference") != pages(t, "docs/reference.md")[0].text {
		t.Error("run: scripts/council reference > docs/reference.md")
	}
}

func TestTheReferenceHasTheVariablesThatAreRead(t *testing.T) {
	t.Parallel()
	table, reference := pages(t, "helper/internal/config/variables.go")[0].text, pages(t, "docs/reference.md")[0].text
	code := strings.Replace(source(t, "helper"), table, "", 1)
	// The launcher sets this one for the helper.
	internal := []string{"COUNCIL_LAUNCHER"}
	for _, name := range matches(regexp.MustCompile(`"(COUNCIL_[A-Z_]*[A-Z])"`), code) {
		if !strings.Contains(reference, "`"+name+"`") && !slices.Contains(internal, name) {
			t.Errorf("the reference lacks %s", name)
		}
	}
	code += source(t, "scripts")
	for _, name := range matches(regexp.MustCompile(`Name: "(\w+)"`), table) {
		if !strings.Contains(code, name) {
			t.Errorf("nothing reads %s", name)
		}
	}
}
