package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

const referenceTemplate = "helper/internal/cli/reference.md"

func TestTheReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	if sandbox.New(t).Must("council", "reference") != pages(t, "docs/reference.md")[0].text {
		t.Error("run: scripts/council reference > docs/reference.md")
	}
}

func TestTheReferenceHasTheVariablesThatAreRead(t *testing.T) {
	t.Parallel()
	table, reference := pages(t, "helper/internal/config/variables.go")[0].text, pages(t, "docs/reference.md")[0].text
	code := strings.NewReplacer(table, "", pages(t, referenceTemplate)[0].text, "").Replace(source(t, "helper"))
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

// The reference's hand-written tables list just the values that the code has.
func TestTheReferenceHasEveryValue(t *testing.T) {
	t.Parallel()
	reference := pages(t, "docs/reference.md")[0].text
	for heading, values := range map[string]struct{ file, pattern string }{
		"Kinds of failure":           {"provider/failure.go", `Kind = "(.+)"`},
		"States in `council status`": {"provider/health.go", `State = "(.+)"`},
		"Why a path is left out":     {"material/material.go", `Cause = "(.+)"`},
	} {
		_, section, _ := strings.Cut(reference, "# "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		listed := matches(inline, strings.Join(matches(regexp.MustCompile(`(?m)^\|([^|]+)`), section), ""))
		actual := matches(regexp.MustCompile(values.pattern), pages(t, "helper/internal/"+values.file)[0].text)
		slices.Sort(listed)
		slices.Sort(actual)
		if len(actual) == 0 || !slices.Equal(listed, actual) {
			t.Errorf("%q lists %v, but the code has %v", heading, listed, actual)
		}
	}
}

func TestTheReferenceNamesOnlyVariablesOfOtherToolsThatAreRead(t *testing.T) {
	t.Parallel()
	_, section, found := strings.Cut(pages(t, "docs/reference.md")[0].text, "# Variables of other tools\n")
	if !found {
		t.Fatal("the reference has no such section")
	}
	section, _, _ = strings.Cut(section, "\n#")
	code := strings.ReplaceAll(source(t, "helper"), pages(t, referenceTemplate)[0].text, "")
	for _, name := range matches(regexp.MustCompile("`([A-Z_]+)[`=]"), section) {
		// A provider's variable may be put together from its name and a field.
		_, field, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(name), "_", "-"), "-")
		if !strings.Contains(code, name) && !strings.Contains(code, `"`+field+`"`) {
			t.Errorf("nothing reads %s", name)
		}
	}
}
