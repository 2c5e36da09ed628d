package fakeforge

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	labProject = "/projects/{project}"
	labMerge   = labProject + "/merge_requests/{iid}"
)

// labRoute is a call, the parameters that its page lists besides those for paging, and whether a job token may make it.
type labRoute struct {
	pattern, parameters string
	handle              func(*call) answer
	job                 bool
}

func (f *Forge) routeGitLab() {
	for _, r := range []labRoute{
		{"GET /user", "", func(c *call) answer { return ok(f.labUser(c.user)) }, false},
		{"GET " + labProject, "license statistics with_custom_attributes", f.labGetProject, false},
		{"GET " + labProject + "/members/all/{user}", "", f.labGetMember, false},
		{"GET " + labMerge, "include_diverged_commits_count include_rebase_in_progress render_html", f.labGetMerge, true},
		{"GET " + labMerge + "/approval_state", "", func(*call) answer { return ok(object{"rules": []object{}}) }, false},
		{"GET " + labMerge + "/versions", "", f.labListVersions, false},
		{"GET " + labMerge + "/diffs", "unidiff", f.labListDiffs, false},
		{"GET " + labMerge + "/discussions", "sort", f.labListDiscussions, false},
		{"GET " + labMerge + "/notes", "sort order_by", f.labListNotes, true},
		{"POST " + labMerge + "/discussions", "body position commit_id", f.labPostDiscussion, false},
		{"POST " + labMerge + "/discussions/{discussion}/notes", "body", f.labReply, false},
		{"PUT " + labMerge + "/discussions/{discussion}", "resolved", f.labResolve, false},
		{"PUT " + labMerge + "/discussions/{discussion}/notes/{note}", "body", f.labEdit, false},
		{"POST " + labMerge + "/notes", "body", f.labPostNote, false},
		{"PUT " + labMerge + "/notes/{note}", "body", f.labEdit, false},
		{"POST " + labMerge + "/draft_notes", "note position commit_id", f.labPostDraft, false},
		{"POST " + labMerge + "/draft_notes/bulk_publish", "", f.labPublishDrafts, false},
	} {
		f.route(strings.Replace(r.pattern, " ", " /api/v4", 1), func(c *call) answer { return f.serveGitLab(c, r) })
	}
}

func (f *Forge) serveGitLab(c *call, r labRoute) answer {
	project, iid := c.PathValue("project"), c.PathValue("iid")
	switch isJob := c.token == JobToken; {
	case isJob != (c.Header.Get("Job-Token") != ""), isJob && !r.job,
		c.user == "" && (project == "" || strings.Contains(r.pattern, "/discussions") || strings.Contains(r.pattern, "/notes") || strings.Contains(r.pattern, "/members")):
		return failure(http.StatusUnauthorized, "401 Unauthorized")
	case project != "" && (!strings.EqualFold(project, Project) && project != fmt.Sprint(projectID) || f.hiddenFrom(c.grant)):
		return failure(http.StatusNotFound, "404 Project Not Found")
	case iid != "" && (iid != fmt.Sprint(Number) || f.repo.now().head == ""):
		return f.notFound()
	case c.write && !c.posts:
		return answer{status: http.StatusForbidden, body: object{
			"error": "insufficient_scope", "error_description": "The request requires higher privileges than provided by the access token.", "scope": "api",
		}}
	case len(c.raw) > 0 && (c.body == nil || !strings.HasPrefix(c.Header.Get("Content-Type"), "application/json")):
		return c.badRequest("the body is not sent as JSON")
	}
	parameters := object{}
	for name, values := range c.URL.Query() {
		parameters[name] = values[0]
	}
	maps.Copy(parameters, c.body)
	if name := unknownKey(parameters, r.parameters+" page per_page"); name != "" {
		return c.badRequest("there is no parameter " + name)
	}
	c.body = parameters
	return r.handle(c)
}

func unknownKey(o object, known string) string {
	for key := range o {
		if !slices.Contains(strings.Fields(known), key) {
			return key
		}
	}
	return ""
}

func (c *call) badRequest(why string) answer {
	c.violate(why)
	return failure(http.StatusBadRequest, "400 Bad request - "+why)
}

func (f *Forge) labUser(u User) object {
	return object{"id": u.id(), "username": f.Login(u), "name": string(u), "state": "active", "bot": u == Bot}
}

func (f *Forge) labGetProject(c *call) answer {
	return ok(object{
		"id": projectID, "path_with_namespace": Project, "default_branch": Base, "web_url": c.host + "/" + Project, "http_url_to_repo": c.host + "/" + Project + ".git",
	})
}

func (f *Forge) labGetMember(c *call) answer {
	for u, level := range map[User]int{Bot: 30, Maintainer: 40, Member: 20} {
		if u.id() == c.id("user") {
			member := f.labUser(u)
			member["access_level"] = level
			return ok(member)
		}
	}
	return f.notFound()
}

func (f *Forge) labGetMerge(c *call) answer {
	now := f.repo.now()
	var refs any = object{"base_sha": now.mergeBase, "start_sha": now.base, "head_sha": now.head}
	if f.settings.Unprepared > 0 {
		f.settings.Unprepared--
		refs = nil
	}
	return ok(object{
		"id": 9000 + Number, "iid": Number, "project_id": projectID, "source_project_id": projectID, "target_project_id": projectID,
		"title": f.settings.Title, "description": orNull(f.settings.Description), "state": "opened", "draft": false, "author": f.labUser(Author),
		"source_branch": Head, "target_branch": Base, "sha": now.head, "web_url": c.host + f.pullPath(), "created_at": Comment{}.createdAt(),
		"diff_refs": refs,
	})
}

func (f *Forge) labListVersions(c *call) answer {
	var versions []object
	for i, v := range slices.Backward(f.repo.versions) {
		versions = append(versions, object{"id": i + 1, "base_commit_sha": v.mergeBase, "start_commit_sha": v.base, "head_commit_sha": v.head})
	}
	return c.page(versions)
}

func (f *Forge) labListDiffs(c *call) answer {
	return c.page(each(f.repo.diff(f.repo.now().mergeBase, f.repo.now().head), func(d fileDiff) object {
		tooLarge := len(d.patch) > largestPatch
		if d.patch += "\n"; tooLarge {
			d.patch = ""
		}
		return object{
			"old_path": d.oldPath, "new_path": d.newPath, "diff": d.patch, "too_large": tooLarge, "collapsed": false,
			"new_file": d.status == 'A', "deleted_file": d.status == 'D', "renamed_file": d.status == 'R',
		}
	}))
}

func discussionID(first int) string { return fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, first))) }

func (f *Forge) labDiscussion(t Thread) object {
	return object{"id": discussionID(t.ID), "individual_note": false, "notes": each(t.Comments, func(c Comment) object { return f.labNote(c, &t) })}
}

func (f *Forge) labDiscussions() []object {
	all := append(each(f.state.threads, f.labDiscussion), each(f.state.notes, func(note Comment) object {
		return object{"id": discussionID(note.ID), "individual_note": true, "notes": []object{f.labNote(note, nil)}}
	})...)
	first := func(discussion object) int { return integer(discussion["notes"].([]object)[0], "id") }
	slices.SortFunc(all, func(a, b object) int { return cmp.Compare(first(a), first(b)) })
	return all
}

func (f *Forge) labListDiscussions(c *call) answer { return c.page(f.labDiscussions()) }

// labListNotes gives the newest first, unless asked otherwise.
func (f *Forge) labListNotes(c *call) answer {
	var notes []object
	for _, discussion := range f.labDiscussions() {
		notes = append(notes, discussion["notes"].([]object)...)
	}
	slices.SortFunc(notes, func(a, b object) int { return cmp.Compare(integer(a, "id"), integer(b, "id")) })
	if c.body["sort"] != "asc" {
		slices.Reverse(notes)
	}
	return c.page(notes)
}

func (f *Forge) labNote(c Comment, t *Thread) object {
	note := object{
		"id": c.ID, "type": nil, "body": c.Body, "author": f.labUser(c.Author), "system": c.system, "resolvable": t != nil && !c.system,
		"created_at": c.createdAt(), "updated_at": c.updatedAt(), "noteable_type": "MergeRequest", "noteable_iid": Number,
	}
	if t == nil || c.system {
		return note
	}
	note["type"], note["resolved"], note["resolved_by"], note["resolved_at"] = "DiscussionNote", t.Resolved(), nil, nil
	switch {
	case t.Resolved() && c.ID > t.resolvedAt: // a reply in a resolved thread is resolved in its writer's name
		note["resolved_by"], note["resolved_at"] = f.labUser(c.Author), c.createdAt()
	case t.Resolved():
		note["resolved_by"], note["resolved_at"] = f.labUser(t.ResolvedBy), timeOf(t.resolvedAt)
	}
	if t.position != nil {
		position := object{"old_line": nil, "new_line": nil, "line_range": nil}
		maps.Copy(position, t.position)
		// GitLab moves a thread with its line, and leaves an outdated one where it was.
		if line, _ := f.lineNow(*t); line != 0 {
			now := f.repo.now()
			position["new_line"], position["base_sha"], position["start_sha"], position["head_sha"] = line, now.mergeBase, now.base, now.head
		}
		note["type"], note["position"] = "DiffNote", position
	}
	return note
}
