package fakeforge

import (
	"fmt"
	"slices"
	"time"
)

// Comment is a comment in a thread, or on the pull request as a whole.
type Comment struct {
	ID     int
	Author User
	Body   string
	// Editor made the last edit, if there was one.
	Editor User
	Hidden bool
	// system marks a note that GitLab has written in a user's name.
	system bool
}

// Thread is a comment that can be resolved, and its replies. Its ID is that of its first comment.
type Thread struct {
	ID           int
	Path, Commit string
	// Line is the last line in Commit, and 0 for a whole file or a removed line. StartLine is 0 but for a range.
	StartLine, Line int
	// OldLine is the line in the base.
	OldLine    int
	ResolvedBy User
	Comments   []Comment

	review int
	// resolvedAt is an ID that was given out at that time.
	resolvedAt int
	position   object
}

// Resolved tells whether the thread is resolved.
func (t Thread) Resolved() bool { return t.ResolvedBy != "" }

// Review is a review on GitHub. Event is empty while it is pending.
type Review struct {
	Comment
	Event, Commit string
}

// State is all that has been said on the pull request.
type State struct {
	notes   []Comment
	threads []Thread
	reviews []Review
	drafts  []Thread
	alive   []Effect
	serial  int
}

func (s State) clone() State {
	s.notes, s.threads, s.reviews = slices.Clone(s.notes), slices.Clone(s.threads), slices.Clone(s.reviews)
	s.drafts, s.alive = slices.Clone(s.drafts), slices.Clone(s.alive)
	for i := range s.threads {
		s.threads[i].Comments = slices.Clone(s.threads[i].Comments)
	}
	return s
}

// Save copies the state.
func (f *Forge) Save() State {
	defer f.lock()()
	return f.state.clone()
}

// Restore goes back to a saved state, with the rate limit unspent. The branches stay as they are.
func (f *Forge) Restore(saved State) {
	defer f.lock()()
	f.state, f.writes, f.retryAt = saved.clone(), nil, time.Time{}
}

// Notes are the comments outside any thread, oldest first.
func (f *Forge) Notes() []Comment { return slices.DeleteFunc(f.Save().notes, isSystem) }

func isSystem(c Comment) bool { return c.system }

// Threads are the threads, oldest first.
func (f *Forge) Threads() []Thread {
	threads := f.Save().threads
	for i := range threads {
		threads[i].Comments = slices.DeleteFunc(threads[i].Comments, isSystem)
	}
	return threads
}

// Reviews are the reviews on GitHub, oldest first.
func (f *Forge) Reviews() []Review { return f.Save().reviews }

// Alive is what the text that came through the API has set off.
func (f *Forge) Alive() []Effect { return f.Save().alive }

// Say comments on the pull request as a whole, and returns the comment's ID.
func (f *Forge) Say(who User, body string) int {
	defer f.lock()()
	f.state.notes = append(f.state.notes, f.newComment(who, body))
	return f.state.notes[len(f.state.notes)-1].ID
}

// Open starts a thread on a line that the pull request adds, and returns its ID.
func (f *Forge) Open(who User, path string, line int, body string) int {
	defer f.lock()()
	now := f.repo.now()
	return f.addThread(Thread{Path: path, Line: line, Commit: now.head, position: object{
		"base_sha": now.mergeBase, "start_sha": now.base, "head_sha": now.head, "position_type": "text", "old_path": path, "new_path": path, "new_line": line,
	}}, f.newComment(who, body)).ID
}

// Reply answers in a thread, and returns the comment's ID.
func (f *Forge) Reply(who User, thread int, body string) int {
	defer f.lock()()
	return f.thread(thread).add(f.newComment(who, body)).ID
}

// Resolve resolves a thread, or opens it again.
func (f *Forge) Resolve(who User, thread int, resolved bool) {
	defer f.lock()()
	f.resolve(f.thread(thread), who, resolved)
}

// Edit replaces the text of anybody's comment, as those with write access can.
func (f *Forge) Edit(who User, comment int, body string) {
	defer f.lock()()
	c, _ := f.comment(comment)
	c.Body, c.Editor = body, who
}

// Draft gives a user a pending review, or on GitLab a draft note.
func (f *Forge) Draft(who User) {
	defer f.lock()()
	draft := f.newComment(who, "An unfinished thought.")
	if f.Kind == GitHub {
		f.state.reviews = append(f.state.reviews, Review{Comment: draft, Commit: f.repo.now().head})
	} else {
		f.state.drafts = append(f.state.drafts, Thread{Comments: []Comment{draft}})
	}
}

func (f *Forge) newComment(who User, body string) Comment {
	f.state.serial++
	// Real IDs have outgrown 32 bits.
	return Comment{ID: 3_000_000_000 + f.state.serial, Author: who, Body: body}
}

// timeOf is the time at which an ID was given out. They are a minute apart.
func timeOf(id int) string {
	return time.Date(2026, time.December, 1, 0, id%1_000_000, 0, 0, time.UTC).Format(time.RFC3339)
}

func (c Comment) createdAt() string { return timeOf(c.ID) }

func (c Comment) updatedAt() string {
	if c.Editor != "" {
		return timeOf(c.ID + 1)
	}
	return timeOf(c.ID)
}

func (f *Forge) addThread(t Thread, first Comment) *Thread {
	t.ID, t.Comments = first.ID, []Comment{first}
	f.state.threads = append(f.state.threads, t)
	return f.thread(t.ID)
}

func (t *Thread) add(c Comment) Comment {
	t.Comments = append(t.Comments, c)
	return c
}

func (f *Forge) resolve(t *Thread, who User, resolved bool) {
	if !resolved {
		t.ResolvedBy = ""
	} else if !t.Resolved() {
		t.ResolvedBy, t.resolvedAt = who, f.newComment(who, "").ID
	}
}

func (f *Forge) thread(id int) *Thread {
	return find(f.state.threads, func(t Thread) bool { return t.ID == id })
}

// comment finds a comment, and its thread if it is in one.
func (f *Forge) comment(id int) (*Comment, *Thread) {
	matches := func(c Comment) bool { return c.ID == id }
	for i, t := range f.state.threads {
		if c := find(t.Comments, matches); c != nil {
			return c, &f.state.threads[i]
		}
	}
	return find(f.state.notes, matches), nil
}

// lineNow is where a thread stands after the pushes since, and outdated tells that its line has been changed.
func (f *Forge) lineNow(t Thread) (line int, outdated bool) {
	line = f.repo.follow(t.Commit, t.Path, t.Line)
	return line, line == 0 && t.Line != 0
}

// markOutdated does what GitLab does to the threads whose lines a push has changed.
func (f *Forge) markOutdated() {
	for i := range f.state.threads {
		t := &f.state.threads[i]
		if _, outdated := f.lineNow(*t); !outdated || slices.ContainsFunc(t.Comments, isSystem) {
			continue
		}
		note := f.newComment(Maintainer, fmt.Sprintf("changed this line in [version %d of the diff](%s/diffs)", len(f.repo.versions), f.pullPath()))
		note.system = true
		if t.add(note); f.settings.ResolveOutdated && !t.Resolved() {
			t.ResolvedBy, t.resolvedAt = Maintainer, note.ID
		}
	}
}

func (f *Forge) commentURL(host string, c Comment, inThread bool) string {
	anchor := "#issuecomment-"
	if inThread {
		anchor = "#discussion_r"
	}
	return fmt.Sprint(host, f.pullPath(), anchor, c.ID)
}
