package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"claude-council/helper/internal/text"
)

// The permissions of a workflow's token, or a fine-grained one.
const (
	githubRead    = "the permission pull-requests: read"
	githubWrite   = "the permission pull-requests: write"
	githubResolve = "the permission contents: write, besides pull-requests: write"
)

const (
	// maxReviewComments keeps a review small enough not to time out.
	maxReviewComments = 50
	// pendingReview is in the error for a user who has begun a review and not submitted it.
	pendingReview = "pending review"
)

// github writes through REST, and uses GraphQL for what only that tells and does.
type github struct {
	*client
	// repo is the repository's address in the REST API.
	repo, graphql string
	writers       map[string]bool
}

func (g *github) pull(path string) string {
	return fmt.Sprintf("%s/pulls/%d%s", g.repo, g.Number, path)
}

func (g *github) PullRequest(ctx context.Context) (PullRequest, error) {
	type end struct {
		Ref, SHA string
		Repo     struct {
			Name string `json:"full_name"`
		}
	}
	var pr struct {
		Title, Body, State string
		Draft              bool
		User               struct{ Login string }
		Base, Head         end
	}
	if _, err := g.do(ctx, call{url: g.pull(""), action: "read the pull request", needs: githubRead}, &pr); err != nil {
		return PullRequest{}, err
	}
	return g.checked(PullRequest{
		Title: pr.Title, Description: withLF(pr.Body), URL: g.URL(), Author: User{Login: pr.User.Login},
		Open: pr.State == "open", Draft: pr.Draft, Fork: pr.Head.Repo.Name != pr.Base.Repo.Name,
		Base: Revision{Branch: pr.Base.Ref, Ref: "refs/heads/" + pr.Base.Ref, SHA: pr.Base.SHA},
		Head: Revision{Branch: pr.Head.Ref, Ref: fmt.Sprintf("refs/pull/%d/head", g.Number), SHA: pr.Head.SHA},
	})
}

func (g *github) CanWrite(ctx context.Context, user User) (bool, error) {
	if can, known := g.writers[user.Login]; known || user.Login == "" {
		return can, nil
	}
	var answer struct{ Permission string }
	_, err := g.do(ctx, call{
		url:    g.repo + "/collaborators/" + url.PathEscape(user.Login) + "/permission",
		action: "see who has write access", needs: "the permission metadata: read, and write access if it is a person's",
	}, &answer)
	if err != nil && !hasStatus(err, http.StatusNotFound) {
		return false, err
	}
	g.writers[user.Login] = answer.Permission == "admin" || answer.Permission == "write"
	return g.writers[user.Login], nil
}

func (g *github) Comment(ctx context.Context, body string) (comment Comment, err error) {
	var made struct {
		ID   int64
		URL  string `json:"html_url"`
		User struct{ Login string }
	}
	_, err = g.do(ctx, call{
		method: http.MethodPost, url: fmt.Sprintf("%s/issues/%d/comments", g.repo, g.Number), body: object{"body": body},
		action: "comment", needs: githubWrite, write: true, landed: startLanded(ctx, g, "", body, &comment),
	}, &made)
	if made.ID != 0 {
		comment = Comment{ID: strconv.FormatInt(made.ID, 10), URL: made.URL, Body: body, Author: User{Login: made.User.Login, Us: true}}
	}
	return comment, err
}

func (g *github) Edit(ctx context.Context, comment Comment, body string) error {
	path := "/issues/comments/"
	if comment.onLine {
		path = "/pulls/comments/"
	}
	_, err := g.do(ctx, call{
		method: http.MethodPatch, url: g.repo + path + url.PathEscape(comment.ID), body: object{"body": body},
		action: "edit a comment", needs: githubWrite, write: true,
	}, nil)
	return err
}

// Open posts the drafts as one review, which notifies people once and counts as one write.
func (g *github) Open(ctx context.Context, pr PullRequest, drafts []Draft) (refused []int, err error) {
	for start := 0; start < len(drafts); start += maxReviewComments {
		batch := drafts[start:min(start+maxReviewComments, len(drafts))]
		single, err := g.review(ctx, pr, batch)
		if err != nil {
			return refused, err
		}
		for _, i := range single {
			if err := g.openOne(ctx, pr, batch[i]); badPosition(err) {
				refused = append(refused, start+i)
			} else if err != nil {
				return refused, err
			}
		}
	}
	return refused, nil
}

func badPosition(err error) bool {
	return hasStatus(err, http.StatusUnprocessableEntity) && !strings.Contains(err.Error(), pendingReview)
}

// review returns the indexes of the drafts that are left to be posted one by one.
// One bad position fails a whole review, and GitHub does not say which it was.
func (g *github) review(ctx context.Context, pr PullRequest, drafts []Draft) (left []int, err error) {
	if len(drafts) == 1 {
		return []int{0}, nil
	}
	var comments []object
	for _, draft := range drafts {
		comments = append(comments, githubComment(draft))
	}
	listLeft := func() (bool, error) {
		threads, err := g.Threads(ctx)
		left = nil
		for i, draft := range drafts {
			if _, open := findStart(threads, draft.Position.Path, draft.Text(GitHub)); !open {
				left = append(left, i)
			}
		}
		return len(left) < len(drafts), err
	}
	header, err := g.do(ctx, call{
		method: http.MethodPost, url: g.pull("/reviews"),
		body: object{
			"commit_id": pr.Head.SHA, "event": "COMMENT", "comments": comments,
			"body": "The council has " + text.Count(len(drafts), "new finding") + ".",
		},
		action: "comment on lines", needs: githubWrite, write: true, landed: listLeft,
	}, nil)
	if header != nil {
		return nil, nil
	}
	if badPosition(err) {
		_, err = listLeft()
	}
	return left, err
}

func (g *github) openOne(ctx context.Context, pr PullRequest, draft Draft) error {
	body := githubComment(draft)
	body["commit_id"] = pr.Head.SHA
	_, err := g.do(ctx, call{
		method: http.MethodPost, url: g.pull("/comments"), body: body, action: "comment on a line", needs: githubWrite,
		write: true, landed: startLanded(ctx, g, draft.Position.Path, draft.Text(GitHub), new(Comment)),
	}, nil)
	return err
}

func githubComment(draft Draft) object {
	at := draft.Position
	comment := object{"path": at.Path, "line": at.Last, "side": "RIGHT", "body": draft.Text(GitHub)}
	if at.First < at.Last {
		comment["start_line"], comment["start_side"] = at.First, "RIGHT"
	}
	return comment
}

func (g *github) Reply(ctx context.Context, thread Thread, body string) error {
	_, err := g.do(ctx, call{
		method: http.MethodPost, url: g.pull("/comments/" + url.PathEscape(thread.Comments[0].ID) + "/replies"), body: object{"body": body},
		action: "reply in a thread", needs: githubWrite, write: true, landed: replyLanded(ctx, g, thread, body),
	}, nil)
	return err
}

func (g *github) SetResolved(ctx context.Context, thread Thread, resolved bool) error {
	mutation, action := "resolveReviewThread", "resolve a thread"
	if !resolved {
		mutation, action = "unresolveReviewThread", "reopen a thread"
	}
	_, err := g.do(ctx, call{
		method: http.MethodPost, url: g.graphql, query: true, write: true, action: action, needs: githubResolve,
		body: object{
			"query":     "mutation($id: ID!) { " + mutation + "(input: {threadId: $id}) { thread { id } } }",
			"variables": object{"id": thread.ID},
		},
	}, nil)
	return err
}
