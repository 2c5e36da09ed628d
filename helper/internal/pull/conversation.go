// Package pull keeps a review on its pull request. It reads what earlier reviews left there and what people made of it,
// and brings the comments into line with a new review.
package pull

import (
	"fmt"
	"strings"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/text"
)

// mark is the kind of a comment of ours. A marker on the comment's first line gives it, where no model's words can stand.
type mark string

const (
	summaryMark mark = "summary"
	findingMark mark = "finding"
	// The others are replies, and say where the thread's finding stood.
	fixedMark     mark = "fixed"
	dismissedMark mark = "dismissed"
	openMark      mark = "open"
	// stuckMark is openMark in a thread that we were not allowed to reopen. That it is resolved means nothing.
	stuckMark mark = "stuck"
	// unresolvedMark is dismissedMark in a thread that we were not allowed to resolve. That it is open means nothing.
	unresolvedMark mark = "unresolved"
	// hintMark only says how to dismiss. A thread gets one at most.
	hintMark mark = "hint"
)

var marker = text.Pattern(`^<!-- council:([a-z]+)(?: (\S+))? -->(?:\n|$)`)

// body puts the marker before a comment's text.
func (m mark) body(value, content string) string {
	return fmt.Sprintf("<!-- council:%s -->\n\n%s", strings.TrimSpace(string(m)+" "+value), content)
}

// markOf reads a comment's marker. It believes only our own comments, since anyone can copy one.
func markOf(c forge.Comment) (m mark, value string) {
	if match := marker().FindStringSubmatch(c.Body); match != nil && c.Ours() {
		return mark(match[1]), match[2]
	}
	return "", ""
}

// Conversation is what has been said on a pull request.
type Conversation struct {
	all []forge.Thread
	// summary is nil until one is posted, and packed is the state in it.
	summary *forge.Comment
	packed  string
	// threads are ours, by the id of their finding.
	threads map[string]thread
}

// thread is one that we opened for a finding.
type thread struct {
	forge.Thread
	// said is the mark of our last comment in it other than a hint, and saidAt that comment's index.
	said   mark
	saidAt int
	hinted bool
}

// NewConversation finds our own comments among a pull request's threads. Of two for one purpose, the older counts.
func NewConversation(threads []forge.Thread) Conversation {
	c := Conversation{all: threads, threads: map[string]thread{}}
	for _, t := range threads {
		m, value := markOf(t.Comments[0])
		if _, known := c.threads[value]; m == findingMark && t.Path != "" && !known {
			own := thread{Thread: t}
			for i, comment := range t.Comments {
				if said, _ := markOf(comment); said == hintMark {
					own.hinted = true
				} else if said != "" {
					own.said, own.saidAt = said, i
				}
			}
			c.threads[value] = own
		}
		if m == summaryMark && t.Path == "" && c.summary == nil {
			c.summary, c.packed = &t.Comments[0], value
		}
	}
	return c
}

// State is what the last posted review left, or the zero value.
func (c Conversation) State() (State, error) {
	if c.summary == nil {
		return State{}, nil
	}
	return decodeState(c.packed)
}

// Digest identifies that state, and is "" if there is none.
func (c Conversation) Digest() string { return digestOf(c.packed) }
