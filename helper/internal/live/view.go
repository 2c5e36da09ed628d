package live

import (
	"cmp"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
)

const (
	pollEvery = 30 * time.Millisecond
	// restEvery is the pace while nobody works on the run.
	restEvery = 200 * time.Millisecond
)

// noRow is chosen while every seat is shown. The row after the last is the result.
const noRow = -1

// view is the screen. Everything happens in Update, so it needs no lock.
type view struct {
	feed     *feed
	settings Settings
	place    Place
	reader   report.Reader

	width, height int
	now           time.Time
	frame         string

	chosen int
	// top is where the chosen panel is scrolled to, unless it follows its end.
	top       spot
	following bool
	// result is the report of a run that has stopped, for a pane.
	result []*piece

	announced record.Status
	exit      Exit
	err       error
}

type tick time.Time

func (v *view) Init() tea.Cmd {
	first := func() tea.Msg { return tick(time.Now()) }
	if v.settings.AskTerminal {
		return tea.Batch(tea.RequestBackgroundColor, first)
	}
	return first
}

func (v *view) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tick:
		return v, v.advance(time.Time(msg))
	case tea.WindowSizeMsg:
		v.width, v.height = cmp.Or(msg.Width, 80), cmp.Or(msg.Height, 24)
	case tea.BackgroundColorMsg:
		if v.settings.Theme = Light; msg.IsDark() {
			v.settings.Theme = Dark
		}
	case tea.KeyPressMsg:
		cmd = v.press(msg.String())
	default:
		return v, nil
	}
	v.draw()
	return v, cmd
}

func (v *view) advance(now time.Time) tea.Cmd {
	changed, err := v.feed.poll(now)
	if v.err = err; err != nil {
		return v.leave(Closed)
	}
	status := v.feed.run.Status
	var commands []tea.Cmd
	if status != v.announced {
		if v.place.endsWith(status, v.settings.AutoClose) {
			return v.leave(Ended)
		}
		v.announced = status
		v.offerResult()
		commands = append(commands, tea.Raw(v.settings.iterm.announce(status, v.feed.elapsed(now))))
	}
	if changed || status == record.Running && now.Sub(v.now) >= spinEvery {
		v.now = now
		v.draw()
	}
	pace := restEvery
	if status == record.Running {
		pace = pollEvery
	}
	if !status.Final() {
		commands = append(commands, tea.Tick(pace, func(now time.Time) tea.Msg { return tick(now) }))
	}
	return tea.Batch(commands...)
}

// offerResult shows the report of a run that has stopped, unless the user is reading an answer.
func (v *view) offerResult() {
	run, rows := v.feed.run, len(v.feed.rows())
	if v.result != nil {
		v.result, v.chosen = nil, noRow
	}
	if run.Status != record.Running && run.Status != record.Waiting {
		v.result = piecesOf(report.RunSubject{Run: run}.Document(v.reader))
		if v.chosen == noRow {
			v.chosen, v.top, v.following = rows, spot{}, false
		}
	}
}

func (v *view) leave(exit Exit) tea.Cmd {
	v.exit = exit
	return tea.Quit
}

func (v *view) press(key string) tea.Cmd {
	page := max(v.height-len(v.above(v.feed.rows()))-4, 1)
	switch key {
	case "esc", "ctrl+d", "q":
		return v.leave(Closed)
	case "ctrl+c":
		return v.leave(Interrupt)
	case "ctrl+z":
		if v.place != InPane {
			return v.leave(Suspend)
		}
	case "tab", "right", "l":
		v.choose(1)
	case "shift+tab", "left", "h":
		v.choose(-1)
	case "down", "j":
		v.scroll(1)
	case "up", "k":
		v.scroll(-1)
	case "pgdown", "space":
		v.scroll(page)
	case "pgup", "b":
		v.scroll(-page)
	case "home", "g":
		v.top, v.following = spot{}, false
	case "end", "G":
		v.following = true
	}
	return nil
}

// choose steps through all seats together, each on its own, and the result.
func (v *view) choose(step int) {
	rows := v.feed.rows()
	stops := len(rows) + 1
	if v.result != nil {
		stops++
	}
	v.chosen = (v.chosen+1+step+stops)%stops - 1
	v.top, v.following = spot{}, v.chosen != noRow && v.chosen < len(rows) && rows[v.chosen].last().state.underWay()
}

func (v *view) scroll(lines int) {
	if v.chosen == noRow {
		v.choose(1)
		v.draw()
	}
	rows := v.feed.rows()
	_, _, s := v.chosenSheet(rows)
	last := s.lastPage(v.height - len(v.above(rows)) - 3)
	v.top = s.move(v.top, lines)
	v.following = !v.top.before(last) && (lines > 0 || v.following)
}

func (v *view) chosenSheet(rows []row) (colour shade, title string, s sheet) {
	if v.chosen == noRow || v.chosen >= len(rows) {
		return grey, v.settings.Theme.strong(blue, "result"), v.sheet(v.result, v.width)
	}
	r := rows[v.chosen]
	return r.shade, v.title(r, v.width), v.sheet(r.history(), v.width)
}

// above is what stands over the panels. The rows get at most half of the screen.
func (v *view) above(rows []row) []string {
	table := v.table(rows, max(v.height/2-2, 1))
	if v.height < 20 {
		return append([]string{v.heading()}, table...)
	}
	return append(append([]string{v.heading(), ""}, table...), "")
}

func (v *view) draw() {
	if v.width == 0 || v.now.IsZero() {
		return
	}
	rows := v.feed.rows()
	lines := v.above(rows)
	height := max(v.height-len(lines)-1, 0)
	if v.chosen == noRow {
		lines = append(lines, v.grid(rows, height)...)
	} else {
		colour, title, s := v.chosenSheet(rows)
		if _, more := s.from(v.top, max(height-2, 0)); v.following || !more {
			v.top = s.lastPage(height - 2)
		}
		lines = append(lines, v.panel(colour, title, s, v.top, v.width, height)...)
	}
	lines = append(lines, v.settings.Theme.paint(grey, v.keys()))
	for i, line := range lines {
		lines[i] = fit(line, v.width)
	}
	v.frame = strings.Join(lines[:min(len(lines), v.height)], "\n")
}

func (v *view) keys() string {
	keys := " esc close · tab next seat · ↑↓ scroll"
	if v.place == InRun && v.width >= 60 {
		keys += " · ctrl-c interrupt"
	}
	return keys
}

func (v *view) View() tea.View {
	screen := tea.NewView(v.frame)
	screen.AltScreen = true
	return screen
}
