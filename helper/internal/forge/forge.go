// Package forge reads and comments on one pull request of GitHub's, or one merge request of GitLab's.
// It never approves, merges or pushes, and it sends a token only to the host that the token is for.
package forge

import (
	"context"
	"errors"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

// Forge is one pull request on its forge. It is not safe for concurrent use.
//
// Its methods read every page, wait for rate limits, and try again after a server's error,
// unless the write turns out to have landed. Their errors are *fault.Error.
// A body is sent as it is: pass other people's and models' words through Inert first.
type Forge interface {
	// PullRequest reads the request as it is now.
	PullRequest(ctx context.Context) (PullRequest, error)
	// Threads lists the whole conversation. A comment that is on no line is a thread without a path.
	Threads(ctx context.Context) ([]Thread, error)
	// CanWrite reports whether a user may push to the repository.
	CanWrite(ctx context.Context, user User) (bool, error)
	// Comment adds a comment that is on no line.
	Comment(ctx context.Context, body string) (Comment, error)
	// Edit replaces the body of a comment of ours, on a line or not.
	Edit(ctx context.Context, comment Comment, body string) error
	// Open starts a thread for each draft, on the commit that pr names. It returns the indexes of the drafts
	// whose positions the forge refused. After an error, some of the threads may be open.
	Open(ctx context.Context, pr PullRequest, drafts []Draft) (refused []int, err error)
	// Reply adds a comment to a thread on a line, which has to be as Threads last gave it.
	Reply(ctx context.Context, thread Thread, body string) error
	// SetResolved resolves a thread, or reopens it.
	SetResolved(ctx context.Context, thread Thread, resolved bool) error
	// Authorize returns the repository with git set to offer the token when it fetches from the forge, and to no other host.
	Authorize(repo git.Repo) git.Repo
}

// ErrDenied is in each error that comes of a token that is missing, refused, or short of a permission.
var ErrDenied = errors.New("access denied")

// Kind is the make of a forge.
type Kind string

// The forges.
const (
	GitHub Kind = "GitHub"
	GitLab Kind = "GitLab"
)

// MaxBody is the most bytes that a comment may have on either forge.
const MaxBody = 65_536

// Target says which pull request is meant. It holds no secret.
type Target struct {
	Kind Kind
	// Origin is where the forge's pages start, such as "https://github.com".
	Origin string
	// Repo is "owner/name", or on GitLab "group/subgroup/name".
	Repo   string
	Number int
	// Remote names the checkout's git remote for Repo. It is "" if there is none.
	Remote string
}

// PullRequest is a pull or merge request. Its title, description and branch names are other people's words.
type PullRequest struct {
	Title, Description, URL string
	Author                  User
	Open, Draft             bool
	// Fork is set when the head is in another repository.
	Fork bool
	// Base and Head have refs that the target's repository serves, for a fork too.
	// Base.SHA is a commit of the base branch: the change starts at its merge base with Head.SHA.
	Base, Head Revision
	// startSHA is the third commit by which GitLab names a version of the diff.
	startSHA string
}

// Revision is one end of a pull request.
type Revision struct {
	Branch string
	// Ref is the full name to fetch, such as "refs/pull/42/head".
	Ref string
	SHA string
}

var (
	commitID = text.Pattern(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)
	refName  = text.Pattern(`^refs/heads/[^\x00-\x20:*?^~\[\\]+$`)
)

// checked refuses a request whose names git could take for options or patterns.
func (t Target) checked(pr PullRequest) (PullRequest, error) {
	if !commitID().MatchString(pr.Base.SHA) || !commitID().MatchString(pr.Head.SHA) || !refName().MatchString(pr.Base.Ref) {
		return PullRequest{}, fault.New(fault.Forge, "%s did not name the commits of %s", t.Kind, t.URL()).
			Hint("check that it has commits, and try again in a moment")
	}
	return pr, nil
}

// User is a person or a bot. The zero value is nobody, or an account that was deleted.
type User struct {
	// Login ends in "[bot]" for one of GitHub's apps.
	Login string
	// Us is set for the token's owner, in threads.
	Us bool
	// id is GitLab's number for the user.
	id int64
}

// Thread is a comment with its replies.
type Thread struct {
	ID string
	// Path is "" unless the thread is on a file. Line is where the forge last placed it, or 0.
	Path string
	Line int
	// Resolved may have been set by GitLab itself, when a push changed the line. ResolvedBy is then nobody.
	Resolved   bool
	ResolvedBy User
	// Comments has at least one, and the oldest comes first.
	Comments []Comment
}

// Comment is one comment of a thread.
type Comment struct {
	ID, URL string
	// Body has LF line ends.
	Body   string
	Author User
	// EditedByOther is set when someone other than the author was the last to edit it.
	// GitLab's REST API does not tell; there, only a Maintainer can edit another's comment.
	EditedByOther bool
	// onLine is set for a comment in a thread on a file, which GitHub keeps apart from the others.
	onLine bool
}

// Ours reports whether the token's owner wrote the comment as it now stands.
func (c Comment) Ours() bool { return c.Author.Us && !c.EditedByOther }
