package fakeforge

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	hubRepo  = "/repos/{owner}/{repo}"
	hubPull  = hubRepo + "/pulls/{pull_number}"
	hubIssue = hubRepo + "/issues/{issue_number}"
)

// routeGitHub names each call as the OpenAPI description does.
func (f *Forge) routeGitHub() {
	for pattern, handle := range map[string]func(*call) answer{
		"GET /user":                     f.hubGetUser,
		"GET " + hubRepo:                func(c *call) answer { return ok(f.hubRepository(c.host)) },
		"GET " + hubPull:                f.hubGetPull,
		"GET " + hubPull + "/files":     f.hubListFiles,
		"GET " + hubPull + "/reviews":   f.hubListReviews,
		"GET " + hubPull + "/comments":  f.hubListComments,
		"GET " + hubIssue + "/comments": f.hubListNotes,
		"GET " + hubRepo + "/collaborators/{username}/permission": f.hubGetPermission,
		"POST " + hubPull + "/reviews":                            f.hubPostReview,
		"POST " + hubPull + "/comments":                           f.hubPostComment,
		"POST " + hubPull + "/comments/{comment_id}/replies":      func(c *call) answer { return f.hubReply(c, c.id("comment_id")) },
		"POST " + hubIssue + "/comments":                          f.hubPostNote,
		"PATCH " + hubRepo + "/issues/comments/{comment_id}":      func(c *call) answer { return f.hubEdit(c, false) },
		"PATCH " + hubRepo + "/pulls/comments/{comment_id}":       func(c *call) answer { return f.hubEdit(c, true) },
	} {
		method, path, _ := strings.Cut(pattern, " ")
		f.route(method+" /api/v3"+path, func(c *call) answer {
			number := c.PathValue("pull_number") + c.PathValue("issue_number")
			switch err := loadOperation(f.schemas.REST, method, path).check(c); {
			case c.UserAgent() == "":
				c.violate("it has no User-Agent")
				return failure(http.StatusForbidden, "Please make sure your request has a User-Agent header")
			case path != "/user" && (!strings.EqualFold(c.PathValue("owner")+"/"+c.PathValue("repo"), Project) || f.hiddenFrom(c.grant)),
				number != "" && (number != fmt.Sprint(Number) || f.repo.now().head == ""):
				return f.notFound()
			case c.write && !c.posts:
				a := failure(http.StatusForbidden, notAccessible)
				a.header = map[string]string{"X-Accepted-GitHub-Permissions": "pull_requests=write"}
				return a
			case err != nil:
				c.violate(err.Error())
				return failure(http.StatusUnprocessableEntity, "Invalid request.\n\n"+err.Error())
			}
			return handle(c)
		})
	}
	f.route("POST /api/graphql", f.serveGraphQL)
}

const notAccessible = "Resource not accessible by integration"

func (f *Forge) hubGetUser(c *call) answer {
	switch c.user {
	case "":
		return failure(http.StatusUnauthorized, "Requires authentication")
	case Bot:
		return failure(http.StatusForbidden, notAccessible)
	}
	return ok(f.hubUser(c.user))
}

func (f *Forge) hubGetPull(c *call) answer {
	if strings.HasSuffix(c.Header.Get("Accept"), "diff") {
		now := f.repo.now()
		diff := f.repo.git("diff", "-M", now.mergeBase, now.head) + "\n"
		if len(f.repo.diff(now.mergeBase, now.head)) > 300 || strings.Count(diff, "\n") > 20_000 {
			return failure(http.StatusNotAcceptable, "Sorry, the diff exceeded the maximum number of files (300) or lines (20000)")
		}
		return ok(diff)
	}
	return ok(f.hubPull(c.host))
}

// largestPatch is the size in bytes past which the mocks leave a file's patch out.
const largestPatch = 200_000

func (f *Forge) hubListFiles(c *call) answer {
	files := f.repo.diff(f.repo.now().mergeBase, f.repo.now().head)
	return c.page(each(files[:min(len(files), 3000)], func(d fileDiff) object {
		file := object{"filename": d.newPath, "status": map[byte]string{'A': "added", 'D': "removed", 'M': "modified", 'R': "renamed"}[d.status]}
		if d.status == 'R' {
			file["previous_filename"] = d.oldPath
		}
		if d.patch != "" && len(d.patch) <= largestPatch {
			file["patch"] = d.patch
		}
		return file
	}))
}

func (f *Forge) hubListReviews(c *call) answer {
	return c.page(each(f.reviewsFor(c.user), f.hubReview))
}

func (f *Forge) reviewsFor(u User) []Review {
	return slices.DeleteFunc(slices.Clone(f.state.reviews), func(r Review) bool { return r.Event == "" && r.Author != u })
}

func (f *Forge) hubListComments(c *call) answer {
	var comments []object
	for _, t := range f.state.threads {
		comments = append(comments, each(t.Comments, func(comment Comment) object { return f.hubComment(c.host, comment, &t) })...)
	}
	slices.SortFunc(comments, func(a, b object) int { return integer(a, "id") - integer(b, "id") })
	return c.page(comments)
}

func (f *Forge) hubListNotes(c *call) answer {
	return c.page(each(f.state.notes, func(note Comment) object { return f.hubComment(c.host, note, nil) }))
}

func (f *Forge) hubGetPermission(c *call) answer {
	u := find(users, func(u User) bool { return u != Ghost && f.Login(u) == c.PathValue("username") })
	if u == nil {
		return failure(http.StatusNotFound, c.PathValue("username")+" is not a user")
	}
	permission, role := "read", "read"
	switch {
	case *u == Maintainer:
		permission, role = "write", "maintain"
	case *u == Member:
		role = "triage"
	case *u == Bot, f.settings.Private: // an app is no collaborator
		permission, role = "none", ""
	}
	return ok(object{"permission": permission, "role_name": role, "user": f.hubUser(*u)})
}

func (f *Forge) hubUser(u User) any {
	if u == Ghost {
		return nil
	}
	return object{"login": f.Login(u), "id": u.id(), "node_id": fmt.Sprint("U_", u.id()), "type": u.hubType()}
}

func (u User) hubType() string {
	if u == Bot {
		return "Bot"
	}
	return "User"
}

func (u User) association() string {
	if u == Maintainer || u == Member {
		return "MEMBER"
	}
	return "NONE"
}

func (f *Forge) hubRepository(host string) object {
	owner, name, _ := strings.Cut(Project, "/")
	return object{
		"id": projectID, "name": name, "full_name": Project, "owner": object{"login": owner}, "private": f.settings.Private, "fork": false,
		"default_branch": Base, "html_url": host + "/" + Project, "clone_url": host + "/" + Project + ".git",
	}
}

func (f *Forge) hubPull(host string) object {
	now := f.repo.now()
	source := f.hubRepository(host)
	if f.settings.Fork {
		source["full_name"] = "author/shop"
	}
	return object{
		"id": 9000 + Number, "node_id": "PR_42", "number": Number, "state": "open", "draft": false, "merged": false, "locked": false,
		"title": f.settings.Title, "body": orNull(f.settings.Description), "user": f.hubUser(Author), "html_url": host + f.pullPath(),
		"changed_files": len(f.repo.diff(now.mergeBase, now.head)), "merge_commit_sha": orNull(now.merge),
		"head": object{"ref": Head, "sha": now.head, "repo": source},
		"base": object{"ref": Base, "sha": now.base, "repo": f.hubRepository(host)},
	}
}

func (r Review) state() string {
	return map[string]string{"": "PENDING", "COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}[r.Event]
}

func (f *Forge) hubReview(r Review) object {
	return object{"id": r.ID, "node_id": fmt.Sprint("PRR_", r.ID), "user": f.hubUser(r.Author), "body": r.Body, "state": r.state(), "commit_id": r.Commit}
}

func (f *Forge) hubComment(host string, c Comment, t *Thread) object {
	o := object{
		"id": c.ID, "node_id": fmt.Sprint("C_", c.ID), "body": c.Body, "user": f.hubUser(c.Author), "author_association": c.Author.association(),
		"created_at": c.createdAt(), "updated_at": c.updatedAt(), "html_url": f.commentURL(host, c, t != nil),
	}
	if t == nil {
		return o
	}
	line, _ := f.lineNow(*t)
	o["path"], o["line"], o["original_line"], o["original_start_line"] = t.Path, orNull(line+t.OldLine), orNull(t.Line+t.OldLine), orNull(t.StartLine)
	o["side"], o["original_commit_id"], o["pull_request_review_id"] = t.side(), t.Commit, orNull(t.review)
	if c.ID != t.ID {
		o["in_reply_to_id"] = t.ID
	}
	return o
}

func (t Thread) side() string {
	if t.Line == 0 && t.OldLine != 0 {
		return "LEFT"
	}
	return "RIGHT"
}
