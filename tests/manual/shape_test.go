package manual

import (
	"slices"
	"strings"
	"testing"
)

func TestTheManualIsShort(t *testing.T) {
	t.Parallel()
	if n := len(pages(t, "docs/*.md")); n > 18 {
		t.Errorf("the manual has %d pages; add to one of the 18 instead", n)
	}
}

func TestEachPageOpensWithACommandAndItsOutput(t *testing.T) {
	t.Parallel()
	for _, p := range pages(t, manualPages...) {
		blocks := p.allBlocks()
		first := slices.IndexFunc(blocks, func(b block) bool { return b.language != "setup" })
		if first < 0 || blocks[first].language != "console" || strings.Contains(p.text[:blocks[first].start], "\n## ") {
			t.Errorf("%s does not open with a console block", p.path)
		} else if !slices.ContainsFunc(blocks[first].examples(), func(e example) bool { return strings.Trim(strings.Join(e.shown, ""), elision) != "" }) {
			t.Errorf("%s opens with no output", p.path)
		}
	}
}
