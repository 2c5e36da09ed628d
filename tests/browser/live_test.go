package browser

import (
	"fmt"
	"html"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"claude-council/tests/sandbox"
	"claude-council/tests/terminal"
)

// The size of a terminal's cell in the pictures, and the margin around the screen, in pixels.
const cellWidth, cellHeight, margin = 9, 18, 16

func TestPicturesOfTheLiveView(t *testing.T) {
	goTool, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	shots := []struct {
		name, theme, ink, paper string
		width, height           int
	}{
		{"live", "dark", "#dcdfe4", "#16181d", 132, 39},
		{"live-light", "light", "#24292f", "#ffffff", 100, 40},
		{"live-narrow", "auto", "#dcdfe4", "#16181d", 56, 44},
	}
	dir := *pictures
	if dir == "" {
		dir, shots = t.TempDir(), shots[:1]
	}
	for _, shot := range shots {
		t.Run(shot.name, func(t *testing.T) {
			w := sandbox.New(t)
			w.Env["PATH"] += ":" + filepath.Dir(goTool)
			w.Env["COUNCIL_THEME"] = shot.theme
			for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GOTOOLCHAIN"} {
				w.Env[name] = os.Getenv(name)
			}
			pane := terminal.Start(t, w, shot.width, shot.height)
			pane.Type(fmt.Sprintf("%q --roles performance,scalability,simplicity", filepath.Join(sandbox.Root(), "scripts", "demo")))
			screen := pane.AwaitWith([]string{"-e"}, "anthropic would make UUIDv7", "Next, change orders", "esc close")
			pane.Await("Report:")

			page := fmt.Sprintf(`<meta charset=utf-8><style>
body { margin: %dpx; background: %s; color: %s; font: 15px/%[5]dpx "DejaVu Sans Mono", Menlo, monospace }
div { height: %[5]dpx; white-space: pre } span { display: inline-block; width: %[4]dpx }</style>`,
				margin, shot.paper, shot.ink, cellWidth, cellHeight) + cells(screen)
			path := filepath.Join(dir, shot.name+".png")
			width, height := shot.width*cellWidth+2*margin, shot.height*cellHeight+2*margin
			chromium(t, page, fmt.Sprintf("--window-size=%d,%d", width, height), "--hide-scrollbars", "--disable-lcd-text", "--screenshot="+path)
			shrink(t, path)
		})
	}
}

// cells turns a captured screen into HTML, cell by cell.
func cells(screen string) string {
	var page strings.Builder
	var style pen
	parser := ansi.NewParser()
	for line := range strings.Lines(screen) {
		page.WriteString("<div>")
		for line = strings.TrimSuffix(line, "\n"); line != ""; {
			sequence, width, n, _ := ansi.DecodeSequence(line, ansi.NormalState, parser)
			if line = line[n:]; width > 0 {
				fmt.Fprintf(&page, `<span style="%s">%s</span>`, style, html.EscapeString(sequence))
			} else if ansi.HasCsiPrefix(sequence) && parser.Command() == 'm' {
				style.read(parser.Params())
			}
		}
		page.WriteString("</div>")
	}
	return page.String()
}

type pen struct {
	ink          color.Color
	bold, italic bool
}

func (p *pen) read(params ansi.Params) {
	for i := 0; i < len(params); i++ {
		switch code := params[i].Param(0); code {
		case 0:
			*p = pen{}
		case 1, 22:
			p.bold = code == 1
		case 3, 23:
			p.italic = code == 3
		case 38:
			i += max(ansi.ReadStyleColor(params[i:], &p.ink)-1, 0)
		case 39:
			p.ink = nil
		}
	}
}

func (p pen) String() (css string) {
	if p.ink != nil {
		r, g, b, _ := p.ink.RGBA()
		css = fmt.Sprintf("color:#%02x%02x%02x;", r>>8, g>>8, b>>8)
	}
	if p.bold {
		css += "font-weight:bold;"
	}
	if p.italic {
		css += "font-style:italic"
	}
	return css
}
