package text_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"claude-council/helper/internal/text"
)

// quoted returns what a Markdown text has in blocks of four backticks and what it has outside them, without line ends.
func quoted(s string) (inside, outside string, closed bool) {
	closed = true
	for line := range strings.SplitSeq(s, "\n") {
		switch {
		case closed && line == "````text", !closed && line == "````":
			closed = !closed
		case closed:
			outside += line
		default:
			inside += line
		}
	}
	return inside, outside, closed
}

func TestSplitMarkdownKeepsQuotedTextQuoted(t *testing.T) {
	const size = 400
	for seed := range uint64(200) {
		random, whole := rand.New(rand.NewPCG(seed, 0)), ""
		for i := range 6 {
			line := strings.Repeat("é", 1+random.IntN(1+random.IntN(300))) + "\n"
			whole += fmt.Sprintf("## Response %d\n\n%s\n\n", i, text.Fence("text", "```go\n"+strings.Repeat(line, random.IntN(8))+"```"))
		}
		var inside, outside string
		for _, part := range text.SplitMarkdown(whole, size) {
			in, out, closed := quoted(part)
			if !closed || len(part) > size+20 {
				t.Fatalf("seed %d: a part is too long, or ends in a block:\n%s", seed, part)
			}
			inside, outside = inside+in, outside+out
		}
		if in, out, _ := quoted(whole); inside != in || outside != out {
			t.Fatalf("seed %d: the parts quote other text than the whole", seed)
		}
	}
}

func TestSplitMarkdownKeepsABlockWithItsHeading(t *testing.T) {
	first, second := "# One\n\n"+text.Fence("text", strings.Repeat("a\n", 30))+"\n\n", "# Two\n\n"+text.Fence("text", strings.Repeat("b\n", 30))
	if parts := text.SplitMarkdown(first+second, 120); len(parts) != 2 || parts[0] != first || parts[1] != second {
		t.Errorf("got %q", parts)
	}
}
