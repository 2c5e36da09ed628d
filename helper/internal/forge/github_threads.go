package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
)

const (
	pageFields    = `pageInfo { hasNextPage endCursor }`
	commentFields = pageFields + ` nodes { fullDatabaseId url body viewerDidAuthor author { __typename login } editor { __typename login } }`
	pullQuery     = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
		viewer { login } repository(owner: $owner, name: $name) { pullRequest(number: $number) { `

	commentsQuery = pullQuery + `comments(first: 100, after: $after) { ` + commentFields + ` } } } }`
	threadsQuery  = pullQuery + `reviewThreads(first: 100, after: $after) { ` + pageFields + ` nodes {
		id path line originalLine isResolved resolvedBy { login } comments(first: 20) { ` + commentFields + ` } } } } } }`
	repliesQuery = `query($id: ID!, $after: String) { node(id: $id) {
		... on PullRequestReviewThread { comments(first: 100, after: $after) { ` + commentFields + ` } } } }`

	botSuffix = "[bot]"
)

// connection is one page of a GraphQL list.
type connection[T any] struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []T
}

// next is the cursor of the next page, or "".
func (c connection[T]) next() string {
	if !c.PageInfo.HasNextPage {
		return ""
	}
	return c.PageInfo.EndCursor
}

type actor struct {
	Type  string `json:"__typename"`
	Login string
}

// login spells an app's name as REST does. GraphQL leaves out the suffix, without which it could be a person's.
func (a actor) login() string {
	if a.Type == "Bot" {
		return strings.TrimSuffix(a.Login, botSuffix) + botSuffix
	}
	return a.Login
}

type commentNode struct {
	ID              json.Number `json:"fullDatabaseId"`
	URL, Body       string
	ViewerDidAuthor bool
	Author, Editor  actor
}

func (n commentNode) comment(onLine bool) Comment {
	return Comment{
		ID: n.ID.String(), URL: n.URL, Body: withLF(n.Body), Author: User{Login: n.Author.login(), Us: n.ViewerDidAuthor},
		EditedByOther: n.Editor.Login != "" && n.Editor.login() != n.Author.login(), onLine: onLine,
	}
}

type threadNode struct {
	ID, Path           string
	Line, OriginalLine int
	IsResolved         bool
	ResolvedBy         actor
	Comments           connection[commentNode]
}

// queryData has room for the answer to each of the queries.
type queryData struct {
	Viewer     actor
	Repository struct {
		PullRequest *struct {
			Comments      connection[commentNode]
			ReviewThreads connection[threadNode]
		}
	}
	Node *struct{ Comments connection[commentNode] }
}

// eachPage runs a query from a cursor on, until read returns no next one.
func (g *github) eachPage(ctx context.Context, list *listing, query string, variables object, after string, read func(queryData) string) error {
	for {
		variables["after"] = nil
		if after != "" {
			variables["after"] = after
		}
		var answer struct{ Data queryData }
		request := call{
			method: http.MethodPost, url: g.graphql, body: object{"query": query, "variables": variables},
			action: "read the comments", needs: githubRead, query: true, listing: list,
		}
		if g.token.value == "" {
			return g.explain(request, &failure{status: http.StatusUnauthorized, message: "GitHub shows threads only to those who are signed in"})
		}
		if _, err := g.do(ctx, request, &answer); err != nil {
			return err
		}
		// To take this for an empty list would be to post everything again.
		if query == repliesQuery && answer.Data.Node == nil || query != repliesQuery && answer.Data.Repository.PullRequest == nil {
			return g.explain(request, &failure{status: http.StatusNotFound})
		}
		if after = read(answer.Data); after == "" {
			return nil
		}
	}
}

func (g *github) Threads(ctx context.Context) (threads []Thread, err error) {
	owner, name, _ := strings.Cut(g.Repo, "/")
	list, pull := new(listing), object{"owner": owner, "name": name, "number": g.Number}
	var viewer string
	var nodes []threadNode
	err = g.eachPage(ctx, list, commentsQuery, pull, "", func(data queryData) string {
		page := data.Repository.PullRequest.Comments
		for _, node := range page.Nodes {
			threads = append(threads, Thread{ID: node.ID.String(), Comments: []Comment{node.comment(false)}})
		}
		return page.next()
	})
	if err != nil {
		return nil, err
	}
	err = g.eachPage(ctx, list, threadsQuery, pull, "", func(data queryData) string {
		page := data.Repository.PullRequest.ReviewThreads
		viewer, nodes = strings.TrimSuffix(data.Viewer.Login, botSuffix), append(nodes, page.Nodes...)
		return page.next()
	})
	if err != nil {
		return nil, err
	}
	for _, node := range nodes {
		thread := Thread{ID: node.ID, Path: node.Path, Line: cmp.Or(node.Line, node.OriginalLine), Resolved: node.IsResolved}
		if by := node.ResolvedBy.Login; node.IsResolved && by != "" {
			thread.ResolvedBy = User{Login: by, Us: strings.TrimSuffix(by, botSuffix) == viewer}
		}
		add := func(page connection[commentNode]) string {
			for _, comment := range page.Nodes {
				thread.Comments = append(thread.Comments, comment.comment(true))
			}
			return page.next()
		}
		if after := add(node.Comments); after != "" {
			err := g.eachPage(ctx, list, repliesQuery, object{"id": node.ID}, after, func(data queryData) string { return add(data.Node.Comments) })
			if err != nil {
				return nil, err
			}
		}
		if len(thread.Comments) > 0 {
			threads = append(threads, thread)
		}
	}
	return threads, nil
}
