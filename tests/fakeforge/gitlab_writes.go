package fakeforge

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var errLineCode = errors.New(`Note {:line_code=>["can't be blank", "must be a valid line code"]}`) //nolint:staticcheck,revive // GitLab's own words

// labPlace checks a position against the diff of the version that it names. A thread may have none.
func (f *Forge) labPlace(given any) (Thread, error) {
	if given == nil {
		return Thread{}, nil
	}
	p, _ := given.(object)
	t := Thread{Path: text(p, "new_path"), Commit: text(p, "head_sha"), Line: integer(p, "new_line"), OldLine: integer(p, "old_line"), position: p}
	const required = "base_sha start_sha head_sha position_type old_path new_path"
	for name := range strings.FieldsSeq(required) {
		if text(p, name) == "" {
			return t, fmt.Errorf("position[%s] is missing", name)
		}
	}
	if name := unknownKey(p, required+" old_line new_line line_range"); name != "" {
		return t, fmt.Errorf("there is no parameter position[%s]", name)
	}
	v := find(f.repo.versions, func(v version) bool {
		return v.mergeBase == p["base_sha"] && v.base == p["start_sha"] && v.head == t.Commit
	})
	if v == nil {
		return t, errors.New("position is incomplete: its commits are those of no version")
	}
	file := f.repo.file(*v, t.Path)
	switch {
	case file == nil, file.oldPath != p["old_path"]:
		return t, errLineCode
	case p["position_type"] == "file":
		return t, nil
	case p["position_type"] != "text":
		return t, errors.New("position[position_type] does not have a valid value")
	case p["old_line"] != nil && t.OldLine == 0, p["new_line"] != nil && t.Line == 0,
		find(file.lines, func(l diffLine) bool { return l.old == t.OldLine && l.new == t.Line }) == nil:
		return t, errLineCode
	}
	if ends, isRange := p["line_range"].(object); isRange {
		lineCode := regexp.MustCompile(fmt.Sprintf(`^%x_\d+_(\d+)$`, sha1.Sum([]byte(t.Path))))
		for _, name := range []string{"end", "start"} {
			end, _ := ends[name].(object)
			code := lineCode.FindStringSubmatch(text(end, "line_code"))
			if code == nil || end["type"] != "new" && end["type"] != "old" {
				return t, fmt.Errorf("position[line_range][%s] needs a type and a line_code", name)
			}
			t.StartLine, _ = strconv.Atoi(code[1])
		}
	}
	return t, nil
}

// withNote checks a note and runs its quick actions. It calls keep with what is left, if anything is.
func (c *call) withNote(body string, keep func(body string) answer) answer {
	switch {
	case strings.TrimSpace(body) == "":
		return c.badRequest("body is missing")
	case utf8.RuneCountInString(body) > 1_000_000:
		return c.badRequest("note is too long (maximum is 1000000 characters)")
	}
	if body = c.publish(body); body == "" {
		return answer{status: http.StatusAccepted, body: object{"commands_changes": object{}, "summary": []string{"Commands applied"}}}
	}
	return keep(body)
}

func (f *Forge) labPostDiscussion(c *call) answer {
	place, err := f.labPlace(c.body["position"])
	if err != nil {
		return c.badRequest(err.Error())
	}
	return c.withNote(text(c.body, "body"), func(body string) answer {
		return created(f.labDiscussion(*f.addThread(place, f.newComment(c.user, body))))
	})
}

func (f *Forge) labPostNote(c *call) answer {
	return c.withNote(text(c.body, "body"), func(body string) answer {
		note := f.newComment(c.user, body)
		f.state.notes = append(f.state.notes, note)
		return created(f.labNote(note, nil))
	})
}

func (f *Forge) discussion(c *call) *Thread {
	return find(f.state.threads, func(t Thread) bool { return discussionID(t.ID) == c.PathValue("discussion") })
}

func (f *Forge) labReply(c *call) answer {
	t := f.discussion(c)
	if t == nil {
		return f.notFound()
	}
	return c.withNote(text(c.body, "body"), func(body string) answer { return created(f.labNote(t.add(f.newComment(c.user, body)), t)) })
}

func (f *Forge) labResolve(c *call) answer {
	t := f.discussion(c)
	resolved, err := strconv.ParseBool(fmt.Sprint(c.body["resolved"]))
	switch {
	case t == nil:
		return f.notFound()
	case err != nil:
		return c.badRequest("resolved is missing")
	case !c.resolves:
		return failure(http.StatusForbidden, "403 Forbidden")
	}
	f.resolve(t, c.user, resolved)
	if resolved && find(f.state.threads, func(t Thread) bool { return !t.Resolved() }) == nil {
		note := f.newComment(c.user, "resolved all threads")
		note.system = true
		f.state.notes = append(f.state.notes, note)
	}
	return ok(f.labDiscussion(*t))
}

func (f *Forge) labEdit(c *call) answer {
	comment, t := f.comment(c.id("note"))
	switch {
	case comment == nil:
		return f.notFound()
	case comment.system, comment.Author != c.user && c.user != Maintainer:
		return failure(http.StatusForbidden, "403 Forbidden")
	}
	return c.withNote(text(c.body, "body"), func(body string) answer {
		comment.Body, comment.Editor = body, c.user
		return ok(f.labNote(*comment, t))
	})
}

func (f *Forge) labPostDraft(c *call) answer {
	draft, err := f.labPlace(c.body["position"])
	if err == nil && text(c.body, "note") == "" {
		err = errors.New("note is missing")
	}
	if err != nil {
		return c.badRequest(err.Error())
	}
	note := draft.add(f.newComment(c.user, text(c.body, "note")))
	f.state.drafts = append(f.state.drafts, draft)
	return created(object{"id": note.ID, "author_id": c.user.id(), "note": note.Body, "position": draft.position})
}

// labPublishDrafts publishes all that the caller has, whoever wrote them with that account.
func (f *Forge) labPublishDrafts(c *call) answer {
	var others []Thread
	for _, draft := range f.state.drafts {
		if draft.Comments[0].Author != c.user {
			others = append(others, draft)
		} else if body := c.publish(draft.Comments[0].Body); body != "" {
			f.addThread(draft, f.newComment(c.user, body))
		}
	}
	f.state.drafts = others
	return answer{status: http.StatusNoContent}
}
