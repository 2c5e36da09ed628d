package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	gitlabRead    = "the read_api scope and the Reporter role"
	gitlabWrite   = "the api scope and the Reporter role"
	gitlabResolve = "the api scope and the Developer role"
	// developer is the lowest access level that may push.
	developer = 30
)

type gitlab struct {
	*client
	// api is the root of the REST API, and project the project's address in it.
	api, project string
	// self is the token's owner, or 0 until it has been asked for.
	self    int64
	writers map[int64]bool
}

type gitlabUser struct {
	ID       int64
	Username string
}

type gitlabNote struct {
	ID                         int64
	Body                       string
	Author                     gitlabUser
	System, Internal, Resolved bool
	ResolvedBy                 gitlabUser `json:"resolved_by"`
	CreatedAt                  time.Time  `json:"created_at"`
	ResolvedAt                 time.Time  `json:"resolved_at"`
	Position                   struct {
		NewPath string `json:"new_path"`
		NewLine int    `json:"new_line"`
	}
}

type gitlabDiscussion struct {
	ID    string
	Notes []gitlabNote
}

func (g *gitlab) request(path string) string {
	return fmt.Sprintf("%s/merge_requests/%d%s", g.project, g.Number, path)
}

func (g *gitlab) user(u gitlabUser) User {
	return User{Login: u.Username, Us: u.ID != 0 && u.ID == g.self, id: u.ID}
}

func (g *gitlab) comment(note gitlabNote) Comment {
	id := strconv.FormatInt(note.ID, 10)
	return Comment{ID: id, URL: g.URL() + "#note_" + id, Body: withLF(note.Body), Author: g.user(note.Author)}
}

func (g *gitlab) PullRequest(ctx context.Context) (PullRequest, error) {
	var mr struct {
		Title, Description, State, SHA string
		Draft                          bool
		Author                         gitlabUser
		SourceBranch                   string `json:"source_branch"`
		TargetBranch                   string `json:"target_branch"`
		SourceProject                  int64  `json:"source_project_id"`
		TargetProject                  int64  `json:"target_project_id"`
		Diff                           struct {
			Base  string `json:"base_sha"`
			Start string `json:"start_sha"`
			Head  string `json:"head_sha"`
		} `json:"diff_refs"`
	}
	// GitLab works out the diff a moment after each push.
	for attempt := 1; ; attempt++ {
		if _, err := g.do(ctx, call{url: g.request(""), action: "read the merge request", needs: gitlabRead}, &mr); err != nil {
			return PullRequest{}, err
		}
		if mr.Diff.Head != "" && mr.Diff.Head == mr.SHA || attempt == maxAttempts {
			break
		}
		if err := g.sleep(ctx, time.Second/4<<attempt); err != nil {
			return PullRequest{}, err
		}
	}
	if mr.Diff.Head != mr.SHA {
		mr.Diff.Head = "" // a review of an older commit would pass for one of this
	}
	return g.checked(PullRequest{
		Title: mr.Title, Description: withLF(mr.Description), URL: g.URL(), Author: g.user(mr.Author),
		Open: mr.State == "opened", Draft: mr.Draft, Fork: mr.SourceProject != mr.TargetProject, startSHA: mr.Diff.Start,
		Base: Revision{Branch: mr.TargetBranch, Ref: "refs/heads/" + mr.TargetBranch, SHA: mr.Diff.Base},
		Head: Revision{Branch: mr.SourceBranch, Ref: fmt.Sprintf("refs/merge-requests/%d/head", g.Number), SHA: mr.Diff.Head},
	})
}

func (g *gitlab) Threads(ctx context.Context) (threads []Thread, err error) {
	if g.self == 0 {
		var self gitlabUser
		if _, err := g.do(ctx, call{url: g.api + "/user", action: "read the comments", needs: gitlabRead}, &self); err != nil {
			return nil, err
		}
		g.self = self.ID
	}
	discussions, err := listPages[gitlabDiscussion](ctx, g.client, call{url: g.request("/discussions"), action: "read the comments", needs: gitlabRead})
	for _, discussion := range discussions {
		if thread := g.thread(discussion); len(thread.Comments) > 0 {
			threads = append(threads, thread)
		}
	}
	return threads, err
}

// thread leaves out GitLab's own notes, and internal ones, which a review could repeat in public.
func (g *gitlab) thread(discussion gitlabDiscussion) Thread {
	thread := Thread{ID: discussion.ID}
	var resolvedAt time.Time
	for _, note := range discussion.Notes {
		if note.System || note.Internal {
			continue
		}
		if len(thread.Comments) == 0 {
			thread.Path, thread.Line, thread.Resolved = note.Position.NewPath, note.Position.NewLine, true
			// Only the first note tells who resolved the thread: a later reply is resolved in its own writer's name.
			thread.ResolvedBy, resolvedAt = g.user(note.ResolvedBy), note.ResolvedAt
		}
		thread.Comments = append(thread.Comments, g.comment(note))
		thread.Resolved = thread.Resolved && note.Resolved
	}
	// When a push resolves a thread, GitLab names whoever pushed. Only the note that it adds at that moment tells.
	byPush := slices.ContainsFunc(discussion.Notes, func(note gitlabNote) bool {
		return note.System && strings.HasPrefix(note.Body, "changed this") && note.Author.ID == thread.ResolvedBy.id &&
			note.CreatedAt.Sub(cmp.Or(resolvedAt, note.CreatedAt)).Abs() < 3*time.Second
	})
	if !thread.Resolved || byPush {
		thread.ResolvedBy = User{}
	}
	return thread
}

func (g *gitlab) CanWrite(ctx context.Context, user User) (bool, error) {
	if can, known := g.writers[user.id]; known || user.id == 0 {
		return can, nil
	}
	var member struct {
		Level int `json:"access_level"`
	}
	_, err := g.do(ctx, call{url: fmt.Sprintf("%s/members/all/%d", g.project, user.id), action: "see who has write access", needs: gitlabRead}, &member)
	if err != nil && !hasStatus(err, http.StatusNotFound) {
		return false, err
	}
	g.writers[user.id] = member.Level >= developer
	return g.writers[user.id], nil
}

func (g *gitlab) Comment(ctx context.Context, body string) (comment Comment, err error) {
	var note gitlabNote
	_, err = g.do(ctx, call{
		method: http.MethodPost, url: g.request("/notes"), body: object{"body": body},
		action: "comment", needs: gitlabWrite, write: true, landed: startLanded(ctx, g, "", body, &comment),
	}, &note)
	if note.ID != 0 {
		g.self = note.Author.ID
		comment = g.comment(note)
	}
	return comment, err
}

func (g *gitlab) Edit(ctx context.Context, comment Comment, body string) error {
	_, err := g.do(ctx, call{
		method: http.MethodPut, url: g.request("/notes/" + url.PathEscape(comment.ID)), body: object{"body": body},
		action: "edit a comment", needs: gitlabWrite, write: true,
	}, nil)
	return err
}

// Open posts one thread at a time. GitLab's way to post many would also publish any drafts of the token's owner.
func (g *gitlab) Open(ctx context.Context, pr PullRequest, drafts []Draft) (refused []int, err error) {
	for i, draft := range drafts {
		at, body := draft.Position, draft.Text(GitLab)
		position := object{
			"position_type": "text", "base_sha": pr.Base.SHA, "start_sha": pr.startSHA, "head_sha": pr.Head.SHA,
			"old_path": at.oldPath, "new_path": at.Path, "new_line": at.Last,
		}
		if at.oldLast != 0 {
			position["old_line"] = at.oldLast
		}
		_, err := g.do(ctx, call{
			method: http.MethodPost, url: g.request("/discussions"), body: object{"body": body, "position": position},
			action: "comment on a line", needs: gitlabWrite, write: true, landed: startLanded(ctx, g, at.Path, body, new(Comment)),
		}, nil)
		if hasStatus(err, http.StatusBadRequest) {
			refused = append(refused, i)
		} else if err != nil {
			return refused, err
		}
	}
	return refused, nil
}

func (g *gitlab) Reply(ctx context.Context, thread Thread, body string) error {
	_, err := g.do(ctx, call{
		method: http.MethodPost, url: g.request("/discussions/" + url.PathEscape(thread.ID) + "/notes"), body: object{"body": body},
		action: "reply in a thread", needs: gitlabWrite, write: true, landed: replyLanded(ctx, g, thread, body),
	}, nil)
	return err
}

func (g *gitlab) SetResolved(ctx context.Context, thread Thread, resolved bool) error {
	action := "resolve a thread"
	if !resolved {
		action = "reopen a thread"
	}
	_, err := g.do(ctx, call{
		method: http.MethodPut, url: g.request("/discussions/" + url.PathEscape(thread.ID)), body: object{"resolved": resolved},
		action: action, needs: gitlabResolve, write: true,
	}, nil)
	return err
}
