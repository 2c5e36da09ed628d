package material

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/rogpeppe/go-internal/diff"

	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

// mediaTypes are believed to be binary, which saves a git process for each of a thousand icons.
var mediaTypes = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".woff", ".woff2", ".ttf", ".mp3", ".mp4", ".zip", ".gz", ".jar"}

// sniffBytes is how far git looks for a zero byte.
const sniffBytes = 8000

func startsBinary(file source) bool {
	head, _ := file.head(sniffBytes)
	content, _ := text.Decode(head)
	return strings.ContainsRune(content, 0)
}

// addSupposedBinary looks again at a file that git calls binary. Git says that of UTF-16 too,
// and of whatever .gitattributes marks so, with which a change could hide itself from review.
func (g *gatherer) addSupposedBinary(ctx context.Context, span git.Span, p piece, file *gitdiff.File, patch string) {
	if slices.Contains(mediaTypes, strings.ToLower(path.Ext(p.path))) {
		g.omit(p, Binary, "")
		return
	}
	whole, err := g.Repo.WholeDiff(ctx, span, g.readLimit(), file.OldName, file.NewName)
	before, after := sides(whole)
	switch {
	case err != nil:
		g.omit(p, Unreadable, "")
	case strings.ContainsRune(before, 0) || strings.ContainsRune(after, 0):
		g.omit(p, Binary, "")
	case len(whole) == g.readLimit():
		g.omit(p, Budget, "")
	default:
		header, _, _ := strings.Cut(patch, "\nBinary files ")
		if _, hunks, changed := strings.Cut(string(diff.Diff("", []byte(before), "", []byte(after))), "\n@@ "); changed {
			header += "\n@@ " + strings.TrimSuffix(hunks, "\n")
		}
		g.first(p)
		g.addText(p, header+"\n")
	}
}

// sides rebuilds a file's old and new text from a diff that has all of it in one hunk.
func sides(whole string) (before, after string) {
	_, hunk, _ := strings.Cut(whole, "\n@@ ")
	_, hunk, _ = strings.Cut(hunk, "\n")
	lines := slices.Collect(strings.Lines(hunk))
	var old, changed []byte
	for i, line := range lines {
		content := line[1:]
		if i+1 < len(lines) && lines[i+1][0] == '\\' { // "\ No newline at end of file"
			content = strings.TrimSuffix(content, "\n")
		}
		if line[0] == ' ' || line[0] == '-' {
			old = append(old, content...)
		}
		if line[0] == ' ' || line[0] == '+' {
			changed = append(changed, content...)
		}
	}
	before, _ = text.Decode(old)
	after, _ = text.Decode(changed)
	return before, after
}
