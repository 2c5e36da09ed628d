package record

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

func TestRecordImportsNothingThatReadsOrWrites(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	// Of our own packages, only those that define a part of a stored run, the table of vendors, slice and text.
	allowed := strings.Fields("cmp encoding/json fmt io maps path slices strconv strings time  catalog decide/tally fault material provider request slice text")
	for _, path := range pkg.Imports {
		if !slices.Contains(allowed, strings.TrimPrefix(path, "claude-council/helper/internal/")) {
			t.Errorf("record imports %s; code that needs it belongs in store, app or a protocol", path)
		}
	}
}
