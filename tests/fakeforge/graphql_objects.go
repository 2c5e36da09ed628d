package fakeforge

import (
	"fmt"
	"strconv"
	"strings"
)

func missing(what any) fieldError {
	return fieldError{"NOT_FOUND", fmt.Sprintf("Could not resolve to a node with the name or id '%v'.", what)}
}

// idOf reads the number in a node's ID, and is 0 for a node of another type.
func idOf(prefix string, node any) int {
	id, _ := strconv.Atoi(strings.TrimPrefix(fmt.Sprint(node), prefix))
	return id
}

func (f *Forge) graphQuery(c *call) object {
	return object{
		"__typename": "Query",
		"viewer":     object{"__typename": "User", "login": f.Login(c.user), "id": fmt.Sprint("U_", c.user.id()), "databaseId": c.user.id()},
		"repository": func(args object) any {
			if name := text(args, "owner") + "/" + text(args, "name"); !strings.EqualFold(name, Project) || f.hiddenFrom(c.grant) {
				return missing(name)
			}
			return object{"__typename": "Repository", "nameWithOwner": Project, "url": c.host + "/" + Project, "pullRequest": func(args object) any {
				if integer(args, "number") != Number || f.repo.now().head == "" {
					return missing(args["number"])
				}
				return f.graphPull(c)
			}}
		},
		"node": func(args object) any {
			switch t := f.thread(idOf("PRRT_", args["id"])); {
			case f.hiddenFrom(c.grant):
			case t != nil:
				return f.graphThread(c, *t)
			case args["id"] == "PR_42":
				return f.graphPull(c)
			}
			return missing(args["id"])
		},
	}
}

func (f *Forge) graphMutation(c *call) object {
	forbidden := fieldError{"FORBIDDEN", notAccessible}
	resolve := func(resolved bool) resolver {
		return func(args object) any {
			id := args["input"].(object)["threadId"]
			t := f.thread(idOf("PRRT_", id))
			if t == nil {
				return missing(id)
			}
			if !c.resolves {
				return forbidden
			}
			f.resolve(t, c.user, resolved)
			return object{"thread": f.graphThread(c, *t), "clientMutationId": nil}
		}
	}
	return object{
		"__typename": "Mutation", "resolveReviewThread": resolve(true), "unresolveReviewThread": resolve(false),
		"minimizeComment": func(args object) any {
			id := args["input"].(object)["subjectId"]
			comment, t := f.comment(idOf("C_", id))
			if comment == nil {
				return missing(id)
			}
			if !c.posts || !c.user.writes() {
				return forbidden
			}
			comment.Hidden = true
			return object{"minimizedComment": f.graphComment(c, *comment, t), "clientMutationId": nil}
		},
	}
}

// graphActor gives a bot's login without the "[bot]" that it has in REST.
func (f *Forge) graphActor(u User) any {
	if u == "" || u == Ghost {
		return nil
	}
	return object{"__typename": u.hubType(), "login": strings.TrimSuffix(f.Login(u), "[bot]"), "id": fmt.Sprint("U_", u.id()), "databaseId": u.id(), "name": nil}
}

func (f *Forge) graphPull(c *call) object {
	now := f.repo.now()
	return object{
		"__typename": "PullRequest", "id": "PR_42", "number": Number, "title": f.settings.Title, "body": f.settings.Description, "url": c.host + f.pullPath(),
		"state": "OPEN", "isDraft": false, "isCrossRepository": false, "author": f.graphActor(Author),
		"baseRefName": Base, "baseRefOid": now.base, "headRefName": Head, "headRefOid": now.head,
		"comments":      connection(each(f.state.notes, func(note Comment) object { return f.graphComment(c, note, nil) })),
		"reviewThreads": connection(each(f.state.threads, func(t Thread) object { return f.graphThread(c, t) })),
		"reviews": connection(each(f.reviewsFor(c.user), func(r Review) object {
			o := f.graphComment(c, r.Comment, nil)
			o["__typename"], o["id"], o["state"], o["submittedAt"], o["commit"] = "PullRequestReview", fmt.Sprint("PRR_", r.ID), r.state(), r.createdAt(), object{"oid": r.Commit}
			return o
		})),
	}
}

func (f *Forge) graphThread(c *call, t Thread) object {
	line, outdated := f.lineNow(t)
	var resolvedBy any
	if t.Resolved() && t.ResolvedBy != Ghost {
		// The field's type is User, so here a bot keeps its suffix.
		resolvedBy = object{"__typename": "User", "login": f.Login(t.ResolvedBy), "id": fmt.Sprint("U_", t.ResolvedBy.id()), "databaseId": t.ResolvedBy.id()}
	}
	return object{
		"__typename": "PullRequestReviewThread", "id": fmt.Sprint("PRRT_", t.ID), "path": t.Path, "diffSide": t.side(),
		"line": orNull(line + t.OldLine), "originalLine": orNull(t.Line + t.OldLine), "isOutdated": outdated,
		"startLine": orNull(f.repo.follow(t.Commit, t.Path, t.StartLine)), "originalStartLine": orNull(t.StartLine),
		"isResolved": t.Resolved(), "resolvedBy": resolvedBy, "viewerCanReply": c.posts,
		"viewerCanResolve": c.resolves && !t.Resolved(), "viewerCanUnresolve": c.resolves && t.Resolved(),
		"comments": connection(each(t.Comments, func(comment Comment) object { return f.graphComment(c, comment, &t) })),
	}
}

func (f *Forge) graphComment(c *call, comment Comment, t *Thread) object {
	o := object{
		"__typename": "IssueComment", "id": fmt.Sprint("C_", comment.ID), "fullDatabaseId": fmt.Sprint(comment.ID), "databaseId": comment.ID,
		"body": comment.Body, "author": f.graphActor(comment.Author), "authorAssociation": comment.Author.association(), "viewerDidAuthor": comment.Author == c.user,
		"editor": f.graphActor(comment.Editor), "includesCreatedEdit": comment.Editor != "", "lastEditedAt": nil,
		"createdAt": comment.createdAt(), "updatedAt": comment.updatedAt(), "url": f.commentURL(c.host, comment, t != nil),
		"isMinimized": comment.Hidden, "minimizedReason": nil, "reactionGroups": []object{},
	}
	if comment.Editor != "" {
		o["lastEditedAt"] = comment.updatedAt()
	}
	if t != nil {
		o["__typename"], o["path"], o["state"], o["originalCommit"] = "PullRequestReviewComment", t.Path, "SUBMITTED", object{"oid": t.Commit}
	}
	return o
}
