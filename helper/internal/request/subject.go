package request

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/text"
)

// Subject finds the files, branch or change that a question names, so that
// `review main` reviews the work since that branch, and not the word "main".
type Subject struct {
	Config *config.Config
	// HasChanges reports whether anything uncommitted would be reviewed.
	HasChanges func() (bool, error)
	// HasEarlier is set when the request follows a run that had material.
	HasEarlier bool
}

// PlanQuestion is the question when a plan is attached and the user wrote none.
const PlanQuestion = "Review this plan."

// ReviewQuestion is the question of a review for which the user gave none.
const ReviewQuestion = "Review this change."

// Find attaches to r what its question names, and fails if that is unclear or does not exist.
func (s Subject) Find(ctx context.Context, r *Request) error {
	switch r.Protocol {
	case Review:
		return s.findForReview(ctx, r)
	case Plan, Challenge:
		return s.findDocument(ctx, r)
	case Panel:
		return nil
	default:
		r.Files = append(r.Files, s.onlyPaths(r.Question)...)
		return nil
	}
}

// findDocument attaches the plan or claim that the words name.
func (s Subject) findDocument(ctx context.Context, r *Request) error {
	paths := s.onlyPaths(r.Question)
	switch {
	case len(paths) > 0 && r.Protocol == Challenge:
		r.Question = "What is attached (" + strings.Join(paths, ", ") + ") is sound."
	case len(paths) > 0, r.Question == "" && r.Protocol == Plan:
		r.Question = PlanQuestion
	case fileLike().MatchString(r.Question) || link().MatchString(r.Question):
		return s.noSuchFile(r.Question)
	default:
		paths = slices.DeleteFunc(s.mentionedPaths(ctx, r.Question), func(path string) bool { return !isProse(path) })
	}
	r.Files = append(r.Files, paths...)
	if r.Question == PlanQuestion && !r.HasAttachment() {
		return fault.New(fault.BadArg, "there is no plan to review").Hint("attach it with --file PLAN.md or --stdin, or write it after the command")
	}
	return nil
}

func isProse(path string) bool {
	return filetype.IsDocument(path) || filetype.IsOfficeDocument(path) || strings.EqualFold(filepath.Ext(path), ".txt")
}

// findForReview decides what a review covers: a branch, files, the uncommitted change, or the question itself as a plan.
func (s Subject) findForReview(ctx context.Context, r *Request) error {
	if !r.SelectsChange() && !r.Stdin {
		if err := s.readQuestion(ctx, r); err != nil {
			return err
		}
	}
	onlyUncommitted := r.Diff && r.Question == "" && r.Mode != ModeCodeReview // a bare --diff
	r.Diff = r.Diff || len(r.Files) == 0 && !r.Stdin && !s.HasEarlier
	if r.Diff && !r.SelectsChange() && !onlyUncommitted {
		if err := s.handleCleanTree(ctx, r); err != nil {
			return err
		}
	}
	if !r.SelectsChange() && r.Question != "" && (r.Diff || r.AsPlan) {
		s.warnOfCommits(ctx, r)
	}
	if r.Diff {
		r.Question = cmp.Or(r.Question, ReviewQuestion)
	}
	r.Question = cmp.Or(r.Question, "Review the attached material.")
	return nil
}

// handleCleanTree decides what is meant where nothing is uncommitted: the files that
// the words mention, the branch's commits, or else the words as a plan.
func (s Subject) handleCleanTree(ctx context.Context, r *Request) error {
	if s.Config.Repo != nil {
		if dirty, err := s.HasChanges(); dirty || err != nil {
			return err
		}
	} else if r.Question == "" {
		return nil // taking the diff will report that there is no repository
	}
	switch base := s.baseOfOwnCommits(ctx); {
	case len(r.Mentioned) > 0:
		r.Diff = false
	case base != "":
		r.Base = base
		r.Warnings = append(r.Warnings, fmt.Sprintf("Nothing is uncommitted, so this is a review of the branch, as with %s.", text.Code("--base "+base)))
	case r.Mode == ModeCodeReview && s.Config.Repo != nil:
		return s.takeCurrentBranch(ctx, r)
	case r.Question == "":
		r.Warnings = append(r.Warnings, "Nothing is uncommitted. `--base BRANCH` reviews the commits since a branch, and `--diff='HEAD^!'` the last commit.")
	default:
		r.Diff, r.AsPlan = false, true
	}
	return nil
}

// baseOfOwnCommits returns the default branch if HEAD has commits that it lacks, or "". On the default branch
// itself those are the unpushed ones. Another trunk, such as develop, holds everybody's work, and gets "".
func (s Subject) baseOfOwnCommits(ctx context.Context) string {
	repo := s.Config.Repo
	if repo == nil || !repo.HasCommit(ctx) {
		return ""
	}
	base, current := repo.DefaultBranch(ctx), repo.Branch(ctx)
	if base == "" || repo.Contains(ctx, base, "HEAD") || slices.Contains(trunkNames, current) && current != filepath.Base(base) {
		return ""
	}
	return base
}

var (
	fileLike    = text.Pattern(`^(?:\S*[/\\]\S*|[\w.-]*\w\.[A-Za-z]\w{0,7}(?::[\d-]+)?)$`)
	link        = text.Pattern(`^(?:https?://|git@)\S+$`)
	pullRequest = text.Pattern(`(?i)^[#!]?\d+(?:\s|$)|^\S+/\S+#\d+$|\b(?:PR|MR|pull request|merge request)\s*[#!]?\d+|https?://\S+/(?:pull|pulls|merge_requests|pull-requests|commit|compare)/\S`)
	revision    = text.Pattern(`^(?:\S+\.\.\.?[\w@]\S*|\.\.\.?HEAD|HEAD(?:[~^@]\S*)?|@[~^{]\S*|(?:origin|upstream|refs)/\S+|[0-9a-f]{7,64}\S{0,3})$`)
	lastCommits = text.Pattern(`(?i)^(?:review |check )?(?:the |my )?(?:last|latest|previous) (?:\w+ )?commits?\b`)
	wholeBranch = text.Pattern(`(?i)\b(?:this|my|the (?:current|whole|entire)) (?:branch|PR|pull request)\b|\b(?:my|these|local|recent|new) commits\b|\b(?:unpushed|about to (?:push|merge)|committed and)\b`)
	onlyStaged  = text.Pattern(`(?i)^(?:review |check )?(?:only |just )?(?:(?:the |my )?staged(?: changes?| files| work| diff)?|what(?:'s| is) staged)(?: only)?\.?$`)
	ownChange   = text.Pattern(`(?i)\b(?:my|this|these|the) (?:changes?|diff|edits?)\b`)
	againstWord = text.Pattern(`(?i)\b(?:against|since|versus|vs\.?|compared? (?:to|with)|relative to) (?:the )?(?:branch )?(\S+)`)
)

// readQuestion handles a review whose question is, or starts with, a branch or a path. It refuses one that names commits, or a link that FindPull did not take.
func (s Subject) readQuestion(ctx context.Context, r *Request) error {
	words := strings.Fields(r.Question)
	if len(words) == 0 {
		return nil
	}
	explicit := r.Diff || len(r.Files) > 0 || s.HasEarlier
	first, alone := words[0], len(words) == 1
	paths := s.onlyPaths(r.Question)
	switch {
	case len(paths) > 0 && alone && s.isBranch(ctx, first):
		return fault.New(fault.BadArg, "%q is both a branch and a path", first).Hint("write --base %s or --file %[1]s", first)
	case len(paths) > 0:
		r.Files, r.Question = append(r.Files, paths...), ""
		r.Mentioned = paths
		return nil
	case onlyStaged().MatchString(r.Question) && !s.isBranch(ctx, first):
		r.Index, r.Diff, r.Question = true, true, ""
		return nil
	case (alone || !explicit) && s.isBranch(ctx, first):
		if alone {
			r.Question = ""
		}
		return s.takeBranch(ctx, r, first, alone)
	case explicit && !alone && !r.Diff:
		// Words about "my change" ask for it beside the files.
		onlyPlainFiles := len(r.Files) > 0 && !s.HasEarlier && !slices.ContainsFunc(r.Files, isPatch)
		if onlyPlainFiles && s.Config.Repo != nil && ownChange().MatchString(r.Question) {
			r.Diff, r.Mentioned = true, r.Files
		}
		return nil
	case pullRequest().MatchString(r.Question) && (alone || !r.Diff), link().MatchString(first) && alone:
		return fault.New(fault.BadArg, "%q looks like a pull request or a link, but does not name one that can be fetched", text.Clip(r.Question, 80)).
			Hint("write its number alone or as #42, or its address on GitHub or GitLab, or pipe in a patch with --stdin; for the uncommitted change, add --diff")
	case lastCommits().MatchString(r.Question):
		return fault.New(fault.BadArg, "the words name commits, but only --diff selects them").Hint("write --diff='HEAD^!' for the last commit, or --diff=HEAD~3..HEAD for the last three")
	}
	return s.readFocus(ctx, r, words)
}

// isPatch reports whether an attachment is likely to be a change itself.
func isPatch(name string) bool {
	return strings.HasPrefix(name, "cmd:") || strings.HasPrefix(name, "/dev/") || slices.Contains([]string{".diff", ".patch"}, filepath.Ext(name))
}

// readFocus looks in a sentence for the branch to compare with, a revision, and files.
func (s Subject) readFocus(ctx context.Context, r *Request, words []string) error {
	for _, match := range againstWord().FindAllStringSubmatch(r.Question, -1) {
		if branch := trimPunctuation(match[1]); s.isBranch(ctx, branch) {
			r.Base, r.Diff = branch, true
			return nil
		}
	}
	alone := len(words) == 1
	for _, word := range []string{words[0], words[len(words)-1]} {
		known := s.Config.Repo != nil && (alone || revision().MatchString(word)) && s.Config.Repo.Resolves(ctx, word)
		likely := revision().MatchString(word) && (alone || strings.HasSuffix(word, "..HEAD"))
		if known || likely {
			return fault.New(fault.BadArg, "%q looks like a git range or commit, but was read as part of the question", word).
				Hint("write --diff=RANGE, or --diff='COMMIT^!' for one commit, and fetch its commits if git does not know them")
		}
	}
	near := s.nearBranch(ctx, r.Question)
	switch {
	case alone && s.isBranch(ctx, "origin/"+words[0]):
		return fault.New(fault.BadArg, "there is no branch %q here", words[0]).Hint("did you mean --base origin/%s?", words[0])
	case near != "" && (r.Diff || isTypo(words[0], near) || fileLike().MatchString(words[0])):
		return fault.New(fault.BadArg, "there is no branch %q here", words[0]).
			Hint("did you mean `council review %s`? If it is what to look at, add a word, as in \"check %s\"", near, words[0])
	case alone && fileLike().MatchString(words[0]):
		return s.noSuchFile(words[0])
	case alone && (r.Diff || slices.Contains(trunkNames, words[0])):
		return fault.New(fault.BadArg, "git does not know the branch or range %q", words[0]).
			Hint("`git branch --all` lists the branches; in CI, check out with fetch-depth: 0")
	case s.Config.Repo != nil && s.meansWholeBranch(ctx, r.Question):
		return s.takeCurrentBranch(ctx, r)
	case near != "":
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s was read as what to look at, and not as the branch %s.", text.Code(words[0]), text.Code(near)))
	}
	r.Mentioned = slices.DeleteFunc(s.mentionedPaths(ctx, r.Question), func(path string) bool { return !filetype.IsSource(path) })
	r.Files, r.Diff = append(r.Files, r.Mentioned...), true
	return nil
}

// meansWholeBranch reports whether the question asks about the current branch, as in "this branch" or "my commits".
func (s Subject) meansWholeBranch(ctx context.Context, question string) bool {
	current := s.Config.Repo.Branch(ctx)
	namesIt := current != "" && slices.Contains(strings.Fields(question), current) && strings.Contains(question, "on "+current)
	return (namesIt || wholeBranch().MatchString(question)) && s.Config.Repo.DefaultBranch(ctx) != ""
}

// warnOfCommits adds a warning if the branch has commits that a review of the working tree leaves out.
func (s Subject) warnOfCommits(ctx context.Context, r *Request) {
	if base := s.baseOfOwnCommits(ctx); base != "" {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The commits of this branch were not reviewed. %s takes them in.", text.Code("--base "+base)))
	}
}

// trunkNames are those of branches that others are merged into.
var trunkNames = []string{"main", "master", "develop", "trunk"}

func isTrunk(branch string) bool { return slices.Contains(trunkNames, filepath.Base(branch)) }

func (s Subject) isBranch(ctx context.Context, word string) bool {
	return s.Config.Repo != nil && s.Config.Repo.IsBranch(ctx, word)
}

// takeBranch reads a branch as what to review, if it is checked out, or as what to compare with.
func (s Subject) takeBranch(ctx context.Context, r *Request, branch string, alone bool) error {
	repo := s.Config.Repo
	current, defaultBranch := repo.Branch(ctx), repo.DefaultBranch(ctx)
	switch {
	case alone && branch == current && current == defaultBranch:
		return fault.New(fault.BadArg, "%s is checked out, so there is no branch to compare with it", branch).
			Hint("leave it out to review what is uncommitted, or choose commits with --diff=HEAD~3..HEAD")
	case branch == current:
		return s.takeCurrentBranch(ctx, r)
	case isTrunk(branch), branch == defaultBranch, !isTrunk(current) && repo.Contains(ctx, "HEAD", branch):
		r.Base, r.Diff = branch, true
		return nil
	default:
		return fault.New(fault.BadArg, "%q is a branch, which could be what to review or what to compare with", branch).
			Hint("write --diff=HEAD...%s to review it, --base %[1]s to review your work since it, or --diff for what is uncommitted", branch)
	}
}

// takeCurrentBranch reviews everything since the repository's default branch.
func (s Subject) takeCurrentBranch(ctx context.Context, r *Request) error {
	r.Base, r.Diff = s.Config.Repo.DefaultBranch(ctx), true
	if r.Base == "" {
		return fault.New(fault.BadArg, "it is not clear which branch this one started from").Hint("name it with --base BRANCH")
	}
	return nil
}

func (s Subject) noSuchFile(word string) error {
	return fault.New(fault.BadArg, "%q looks like a path, a link or a branch, and there is none such here", word).
		Hint("check it; paths are taken from %s, and a link has to be saved to a file first", s.Config.Dir)
}

var lineNumbers = text.Pattern(`:\d+(?:[-:]\d+)?$`)

// maxWords limits the search for paths in a long question.
const maxWords = 2000

// Exists reports whether a word is a path, with or without line numbers.
func (s Subject) Exists(word string) bool {
	_, err := os.Stat(s.Config.Resolve(lineNumbers().ReplaceAllString(word, "")))
	return word != "" && err == nil
}

// onlyPaths returns the paths that the words consist of, or nil if they are anything else.
func (s Subject) onlyPaths(question string) []string {
	if name := strings.TrimPrefix(question, "@"); !strings.Contains(name, "\n") && s.Exists(name) {
		return []string{name}
	}
	words := strings.Fields(question)
	for i, word := range words {
		words[i] = strings.TrimPrefix(word, "@")
		if !s.Exists(words[i]) {
			return nil
		}
	}
	return words
}

// mentionedPaths returns the project's files that a sentence names, except secret ones: mentioning one must not send it.
func (s Subject) mentionedPaths(ctx context.Context, question string) (paths []string) {
	words := strings.Fields(question)
	for _, word := range words[:min(len(words), maxWords)] {
		word = lineNumbers().ReplaceAllString(strings.TrimPrefix(trimPunctuation(word), "@"), "")
		if !fileLike().MatchString(word) || slices.Contains(paths, word) || redact.IsSecretFile(word) {
			continue
		}
		path := s.Config.Resolve(word)
		rel, inProject := config.Within(s.Config.Root, path)
		if info, err := os.Lstat(path); err != nil || !inProject || !info.Mode().IsRegular() {
			continue
		}
		// Plans are often kept out of git. Other ignored files are private.
		if isProse(word) || s.Config.Repo == nil || !s.Config.Repo.Ignores(ctx, filepath.ToSlash(rel)) {
			paths = append(paths, word)
		}
	}
	return paths
}

func trimPunctuation(word string) string {
	return strings.TrimLeft(strings.TrimRight(word, ".,;:?!)`'\""), "(`'\"")
}
