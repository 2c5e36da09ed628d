package markdown_test

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/markdown"
	"claude-council/helper/internal/text"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

func TestInert(t *testing.T) {
	for _, test := range [][2]string{
		{"A plain sentence (with 50% of max_size), in C#.", "A plain sentence (with 50% of max_size), in C#."},
		{"It succeeded, with feedback.", "It succeeded, with feedback."},
		{"Ask @alice, or (@org/team).", "Ask `@alice`, or (`@org/team`)."},
		{"Fixes #12, o/r#3, GH-4 and !5; see deadbeef1.", "Fixes `#12`, `o/r#3`, `GH-4` and `!5`; see `deadbeef1`."},
		{"~bug %v1 &7 $8 :ship:", "`~bug` `%v1` `&7` `$8` `:ship`:"},
		{"See https://example.com/a_b.", "See `https://example.com/a_b`."},
		{"![x](/a.png) [y](z)", "x (/a.png) y (z)"},
		{"Vec<T> <!-- state -->", `Vec&lt;T\> &lt;!-- state --\>`},
		{"&commat;bob &#64;bob", "`@bob` `@bob`"},
		{"Call `a[i] < @b` or `` `x` ``.", "Call `a[i] < @b` or `` `x` ``."},
		{"`a`@b", "`a@b`"},
		{"a ` @b", "a `` ` `` `@b`"},
		{"\\`@a`", "`` `@a` ``"},
		{"**Really** _so_, 2 * 3", `**Really** *so*, 2 \* 3`},
		{"|a|b|\n|-|:-:|\n|@c|`d\\|e` <img src=x>|", "| a | b |\n| --- | --- |\n| `@c` | `d\\|e` &lt;img src=x\\> |"},
		{"1. a\n   ```sh\n   b\n   ```\n2. [c](https://d.example)\n\n[1]: e", "1. a\n\n   ```sh\n   b\n   ```\n2. c (`https://d.example`)\n\n\\[1\\]: e"},
		{"> [!WARNING]", "> `[!WARNING]`"},
		{"**`**p` leaks to @a** now", "**`**p` leaks to `@a`** now"},
		{"## Cause\n- one\n  - two\n1. three", "**Cause**\n\n- one\n  - two\n\n1. three"},
		{"x\n/merge\n  /CLOSE\r\n/\rmerge\n- /approve", "x\n\\/merge\n\\/CLOSE\n\\/ merge\n\n- \\/approve"},
		{"a\n===\n---\n> b", "**a**\n\n***\n\n> b"},
		{"```Go\n\tx := @y\n```\nafter", "```go\n\tx := @y\n```\n\nafter"},
		{"```suggestion\nx\n```\n~~~mermaid\ny", "```\nx\n```\n\n```\ny\n```"},
		{"````\n```\n/merge\n````", " ````\n ```\n /merge\n ````"},
		{"\x1b[31m@\u202ea", "`@a`"},
		{"", ""},
	} {
		if got := markdown.Inert(test[0]); got != test[1] {
			t.Errorf("Inert(%q)\n got %q\nwant %q", test[0], got, test[1])
		}
	}
	if got, want := markdown.InertLine("1. a\n/merge"), `1\. a /merge`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

var (
	gfm = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	// alive is what a forge looks for in the rendered text, outside code.
	alive       = regexp.MustCompile(`(?i)@\w|(^|\W)[#!&$%~]\d|\w#\d|(^|\W)[~%]\w|GH-\d|https?://|www\.|:\w+:|\b[0-9a-f]{7,40}\b`)
	quickAction = regexp.MustCompile(`(?m)^(/[[:alpha:]]|>>>)`)

	pieces = strings.Split("@|@al|al|#|#1|1|!|!2|&|&#64;|&commat;|$|%|~|~~~|GH|-|-3|`|``|```|````|\\|*|**|_|__|[|]|(|)|![|](|]: |[^|<|>|>>>|<b>|<!--|-->|<img src=x>|"+
		"http|://|https://a.example/b|www|.|a.example|:|smile|/|/merge|suggestion|mermaid|go|=|+|1. |- |# |:-:|\"|é|abc1|234f|\u200b|\u00a0|\u2028|\x1b[0m|\x00|\r|\t| | | | |    |\n|\n|\n|\n\n", "|")
)

func randomText(random *rand.Rand) string {
	var s strings.Builder
	for range random.IntN(24) {
		switch n := random.IntN(len(pieces) + 3); {
		case n < len(pieces):
			s.WriteString(pieces[n])
		case n == len(pieces):
			s.WriteString(strings.Repeat("`", 300))
		default:
			s.WriteString("|")
		}
	}
	return s.String()
}

// render returns every node of the page that a comment becomes.
func render(t *testing.T, source string) (nodes []*html.Node) {
	t.Helper()
	var page bytes.Buffer
	if err := gfm.Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(&page)
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		nodes = append(nodes, node)
	}
	return nodes
}

// whatLives names the first thing in a comment that is more than text, or returns "".
func whatLives(t *testing.T, comment string) string {
	t.Helper()
	for _, node := range render(t, comment) {
		switch {
		case node.Type == html.TextNode:
			if found := alive.FindString(node.Data); found != "" && node.Parent.Data != "code" {
				return found
			}
		case !slices.Contains(strings.Fields("html head body p ul ol li strong em code pre blockquote hr table thead tbody tr th td"), node.Data) || node.Type != html.ElementNode:
			return "<" + node.Data + ">"
		case node.Data == "code" && len(node.Attr) > 0 && node.Attr[0].Val != "language-go":
			return node.Attr[0].Val
		}
	}
	return quickAction.FindString(comment)
}

func TestNothingComesAlive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const tries = 4000
	lived := 0
	for range tries {
		title, body := randomText(random), randomText(random)
		if whatLives(t, body) != "" {
			lived++
		}
		comment := "**" + markdown.InertLine("t"+title) + "** " + markdown.InertLine(title) + "\n\n" + markdown.Inert(body) + "\n\n" + markdown.InertLine(body) + "\n\nThe end."
		if found := whatLives(t, comment); found != "" {
			t.Fatalf("%q lives in %q, made of %q and %q", found, comment, title, body)
		}
		nodes := render(t, comment)
		if last := nodes[len(nodes)-2]; last.Data != "The end." || last.Parent.Parent.Data != "body" {
			t.Fatalf("%q swallows what follows it", comment)
		}
	}
	if lived < tries/2 {
		t.Errorf("only %d of %d texts had anything to make inert", lived, tries)
	}
}

func TestInertLineLosesNoWord(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	visible := func(s string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || r == '`' || r == '*' {
				return -1
			}
			return r
		}, s)
	}
	for range 4000 {
		written := randomText(random)
		var shown strings.Builder
		for _, node := range render(t, markdown.InertLine(written)) {
			if node.Type == html.TextNode {
				shown.WriteString(node.Data)
			}
		}
		if visible(shown.String()) != visible(text.Printable(written)) {
			t.Fatalf("%q became %q, which shows %q", written, markdown.InertLine(written), shown.String())
		}
	}
}

func TestASuggestionIsExactOrAbsent(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	offered := 0
	for range 4000 {
		code := randomText(random)
		draft := forge.Draft{Position: forge.Position{First: 3, Last: 5}, Body: markdown.Inert(randomText(random)), Suggestion: strings.Split(code, "\n")}
		comment := draft.Text(forge.GitLab)
		if comment == draft.Body {
			continue
		}
		offered++
		nodes := render(t, comment)
		block := nodes[len(nodes)-2]
		if block.Data != code+"\n" || block.Parent.Attr[0].Val != "language-suggestion:-2+0" || quickAction.MatchString(comment) {
			t.Fatalf("%q suggests %q, not %q", comment, block.Data, code)
		}
	}
	if offered < 1000 {
		t.Errorf("only %d suggestions were offered", offered)
	}
}
