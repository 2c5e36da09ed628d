package fakeforge

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

var errPending = errors.New("user_id can only have one pending review per pull request")

// unprocessable is GitHub's 422. A review's errors are strings, and other calls' are objects.
func (c *call) unprocessable(err error) answer {
	if !errors.Is(err, errPending) { // no client can know that beforehand
		c.violate(err.Error())
	}
	body := object{"message": "Validation Failed", "errors": []object{{"resource": "PullRequestReviewComment", "code": "custom", "message": err.Error()}}}
	if strings.HasSuffix(c.URL.Path, "/reviews") {
		body = object{"message": "Unprocessable Entity", "errors": []string{err.Error()}}
	}
	return answer{status: http.StatusUnprocessableEntity, body: body}
}

func checkHubBody(body string) error {
	switch {
	case strings.TrimSpace(body) == "":
		return errors.New("body can't be blank")
	case utf8.RuneCountInString(body) > 65_536:
		return errors.New("body is too long (maximum is 65536 characters)")
	}
	return nil
}

func (f *Forge) checkNonePending(u User) error {
	if slices.ContainsFunc(f.state.reviews, func(r Review) bool { return r.Author == u && r.Event == "" }) {
		return errPending
	}
	return nil
}

// hubPlace checks a comment against the diff that the pull request had at a commit.
func (f *Forge) hubPlace(commit string, comment object) (Thread, error) {
	t := Thread{Path: text(comment, "path"), Commit: commit, StartLine: integer(comment, "start_line")}
	v := f.repo.now()
	if earlier := find(f.repo.versions, func(v version) bool { return v.head == commit }); earlier == nil {
		return t, errors.New("commit_id is not part of the pull request")
	} else if commit != v.head {
		v = *earlier
	}
	file := f.repo.file(v, t.Path)
	if file == nil {
		return t, errors.New("path could not be resolved")
	}
	if err := checkHubBody(text(comment, "body")); err != nil || comment["subject_type"] == "file" {
		return t, err
	}
	lineAt := func(side string, number int) *diffLine {
		return find(file.lines, func(l diffLine) bool {
			return number > 0 && (side == "RIGHT" && l.new == number || side == "LEFT" && l.old == number)
		})
	}
	side := cmp.Or(text(comment, "side"), "RIGHT")
	end := lineAt(side, integer(comment, "line"))
	if end == nil {
		return t, errors.New("pull_request_review_thread.line must be part of the diff")
	}
	if t.Line = end.new; side == "LEFT" {
		t.Line, t.OldLine = 0, end.old
	}
	if comment["start_line"] == nil {
		return t, nil
	}
	switch start := lineAt(text(comment, "start_side"), t.StartLine); {
	case start == nil:
		return t, errors.New("pull_request_review_thread.start_line must be part of the diff, with a start_side")
	case start.hunk != end.hunk:
		return t, errors.New("pull_request_review_thread.start_line must be part of the same hunk as the line")
	case slices.Index(file.lines, *start) >= slices.Index(file.lines, *end):
		return t, errors.New("pull_request_review_thread.start_line must precede the end line")
	}
	return t, nil
}

// hubPostReview stores nothing if any comment is bad, and does not say which.
func (f *Forge) hubPostReview(c *call) answer {
	event, commit := text(c.body, "event"), cmp.Or(text(c.body, "commit_id"), f.repo.now().head)
	err := f.checkNonePending(c.user)
	switch {
	case event == "APPROVE" && c.user == Bot:
		err = errors.New("GitHub Actions is not permitted to approve pull requests")
	case event == "COMMENT", event == "REQUEST_CHANGES":
		err = cmp.Or(err, checkHubBody(text(c.body, "body")))
	}
	comments, _ := c.body["comments"].([]any)
	threads := make([]Thread, len(comments))
	for i := 0; i < len(comments) && err == nil; i++ {
		threads[i], err = f.hubPlace(commit, comments[i].(object))
	}
	if err != nil {
		return c.unprocessable(err)
	}
	review := Review{Comment: f.newComment(c.user, c.publish(text(c.body, "body"))), Event: event, Commit: commit}
	f.state.reviews = append(f.state.reviews, review)
	for i := 0; i < len(threads) && event != ""; i++ { // nobody sees the comments of a pending review
		threads[i].review = review.ID
		f.addThread(threads[i], f.newComment(c.user, c.publish(text(comments[i].(object), "body"))))
	}
	return ok(f.hubReview(review))
}

func (f *Forge) hubPostComment(c *call) answer {
	if first := integer(c.body, "in_reply_to"); first != 0 {
		return f.hubReply(c, first)
	}
	place, err := f.hubPlace(text(c.body, "commit_id"), c.body)
	if err = cmp.Or(err, f.checkNonePending(c.user)); err != nil {
		return c.unprocessable(err)
	}
	t := f.addThread(place, f.newComment(c.user, c.publish(text(c.body, "body"))))
	return created(f.hubComment(c.host, t.Comments[0], t))
}

func (f *Forge) hubReply(c *call, first int) answer {
	t := f.thread(first)
	if t == nil {
		c.violate("a reply must name the first comment of a thread")
		return f.notFound()
	}
	if err := cmp.Or(checkHubBody(text(c.body, "body")), f.checkNonePending(c.user)); err != nil {
		return c.unprocessable(err)
	}
	return created(f.hubComment(c.host, t.add(f.newComment(c.user, c.publish(text(c.body, "body")))), t))
}

func (f *Forge) hubPostNote(c *call) answer {
	if err := checkHubBody(text(c.body, "body")); err != nil {
		return c.unprocessable(err)
	}
	note := f.newComment(c.user, c.publish(text(c.body, "body")))
	f.state.notes = append(f.state.notes, note)
	return created(f.hubComment(c.host, note, nil))
}

func (f *Forge) hubEdit(c *call, inThread bool) answer {
	comment, t := f.comment(c.id("comment_id"))
	switch err := checkHubBody(text(c.body, "body")); {
	case comment == nil, inThread != (t != nil):
		return f.notFound()
	case comment.Author != c.user && !c.user.writes():
		return failure(http.StatusForbidden, "Must have admin rights to Repository.")
	case err != nil:
		return c.unprocessable(err)
	}
	comment.Body, comment.Editor = c.publish(text(c.body, "body")), c.user
	return ok(f.hubComment(c.host, *comment, t))
}
