package fakeforge

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Usage lists what Do understands.
const Usage = `show                    print the comments, the threads, and what came alive
requests                print the requests to the API
say USER TEXT           comment on the pull request
reply USER N TEXT       answer in the Nth thread
resolve USER N          resolve it
unresolve USER N        open it again
USER is maintainer, who has write access, or author, member or stranger`

// Do carries out a command of a scenario or a person, and returns what it prints.
func (f *Forge) Do(args ...string) (string, error) {
	switch {
	case slices.Equal(args, []string{"show"}):
		return f.String(), nil
	case slices.Equal(args, []string{"requests"}):
		var out strings.Builder
		for _, r := range f.Requests() {
			if !r.Git {
				fmt.Fprintln(&out, r.Method, r.Path, r.Status)
			}
		}
		return out.String(), nil
	case len(args) < 3 || !slices.Contains(users, User(args[1])):
		return "", errors.New(Usage)
	case args[0] == "say":
		f.Say(User(args[1]), strings.Join(args[2:], " "))
		return "", nil
	}
	threads := f.Threads()
	n, _ := strconv.Atoi(args[2])
	if n < 1 || n > len(threads) {
		return "", fmt.Errorf("there is no thread %s among the %d", args[2], len(threads))
	}
	switch args[0] {
	case "reply":
		f.Reply(User(args[1]), threads[n-1].ID, strings.Join(args[3:], " "))
	case "resolve", "unresolve":
		f.Resolve(User(args[1]), threads[n-1].ID, args[0] == "resolve")
	default:
		return "", errors.New(Usage)
	}
	return "", nil
}

// Token is the token with a name such as "bot" or "read-only".
func Token(name string) string { return tokenPrefix + name }

// String is the pull request's conversation.
func (f *Forge) String() string {
	var out strings.Builder
	for _, note := range f.Notes() {
		fmt.Fprintf(&out, "== note by %s\n%s\n", note.Author, note.Body)
	}
	for _, review := range f.Reviews() {
		fmt.Fprintf(&out, "== review by %s, %s\n%s\n", review.Author, strings.ToLower(review.state()), review.Body)
	}
	for i, t := range f.Threads() {
		state := "open"
		if t.Resolved() {
			state = "resolved by " + string(t.ResolvedBy)
		}
		fmt.Fprintf(&out, "== thread %d at %s:%d, %s\n", i+1, t.Path, t.Line, state)
		for _, c := range t.Comments {
			fmt.Fprintf(&out, "-- %s\n%s\n", c.Author, c.Body)
		}
	}
	for _, effect := range f.Alive() {
		fmt.Fprintf(&out, "== alive: %s %s\n", effect.Kind, effect.Text)
	}
	return out.String()
}
