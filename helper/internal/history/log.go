package history

import (
	"bufio"
	"context"
	"io"
	"strings"

	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

// commit is what is kept of one commit. Its message is not.
type commit struct {
	hash, subject string
	parents       int
	// mentioned is set if a later commit refers to it, for whatever reason.
	mentioned bool
}

// log is a history, newest first. Its maps hold indexes of commits, or ambiguous.
type log struct {
	commits  []commit
	mentions []mention
	shallow  bool
	byHash   map[string][]int
	// merged has the commit that merged or squashed a pull request, and closed the one with a trailer that names it.
	merged, closed map[string]int
	bySubject      map[string]int
}

const (
	ambiguous = -1
	// shortHash is the fewest digits that are taken for a commit.
	shortHash = 7
	// messageBytes is how much of a message is read.
	messageBytes = 64 << 10
)

// readLog reads the history of HEAD in one pass, while git prints it.
func readLog(ctx context.Context, repo git.Repo) (*log, error) {
	shallow, _, err := repo.Exec(ctx, "", "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, err
	}
	l := newLog()
	l.shallow = strings.TrimSpace(shallow) == "true"
	r, w := io.Pipe()
	go func() {
		// Without GIT_FLUSH=0, git writes to a pipe once for each commit.
		_, err := repo.WithEnv("GIT_FLUSH=0").Stream(ctx, "", w, "log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %P%n%B", "HEAD", "--")
		w.CloseWithError(err)
	}()
	for records := bufio.NewReaderSize(r, messageBytes); ; {
		record, err := records.ReadString(0)
		if err == io.EOF {
			return l, nil
		} else if err != nil {
			return nil, err
		}
		l.add(text.Head(strings.TrimSuffix(record, "\x00"), messageBytes))
	}
}

func newLog() *log {
	return &log{byHash: map[string][]int{}, merged: map[string]int{}, closed: map[string]int{}, bySubject: map[string]int{}}
}

// add reads a line of hashes, the commit's own and its parents', and the message below it.
func (l *log) add(record string) {
	hashes, message, _ := strings.Cut(record, "\n")
	hashes = strings.TrimSpace(hashes)
	hash, _, _ := strings.Cut(hashes, " ")
	subject, _, _ := strings.Cut(message, "\n")
	// The copies let the message be freed.
	c, i := commit{hash: strings.Clone(hash), subject: strings.Clone(strings.TrimSpace(subject)), parents: strings.Count(hashes, " ")}, len(l.commits)
	l.commits = append(l.commits, c)
	l.byHash[c.hash[:shortHash]] = append(l.byHash[c.hash[:shortHash]], i)
	index(l.bySubject, c.subject, i)

	refs := findReferences(message)
	for _, ref := range refs {
		id := strings.Clone(ref.id)
		switch {
		case ref.isNumber && isOwnPullRequest(message, ref):
			index(l.merged, id, i)
		case ref.isNumber && isClosingTrailer(message, ref):
			index(l.closed, id, i)
		default:
			m := mention{from: i, subject: strings.Clone(quotedSubject(message[ref.end:]))}
			if m.kind, m.certain = classify(message, refs, ref); ref.isNumber {
				m.number = id
			} else {
				m.hash = id
			}
			l.mentions = append(l.mentions, m)
		}
	}
	// A squashed revert often keeps only the subject of what it reverts.
	if reverted, ok := strings.CutPrefix(withoutPullRequest(c.subject), `Revert "`); ok {
		l.mentions = append(l.mentions, mention{from: i, subject: strings.TrimSuffix(reverted, `"`), kind: Reverted, certain: revertGivesFault(message)})
	}
}

func index(m map[string]int, key string, i int) {
	if earlier, taken := m[key]; taken && earlier != i {
		i = ambiguous
	}
	m[key] = i
}

// mention is one commit's reference to another: by hash, by pull request, or by subject if the hash was lost in a rebase.
type mention struct {
	from                  int
	hash, number, subject string
	// kind is empty unless the other commit is reverted, or given as a cause.
	kind    Kind
	certain bool
}

// resolve returns the index of the commit that is meant.
func (l *log) resolve(m mention) (i int, found bool) {
	if m.number != "" {
		if i, found = l.merged[m.number]; !found {
			i, found = l.closed[m.number]
		}
		return i, found && i != ambiguous
	}
	if m.hash != "" {
		for _, i := range l.byHash[m.hash[:shortHash]] {
			if strings.HasPrefix(l.commits[i].hash, m.hash) {
				return i, true
			}
		}
	}
	i, found = l.bySubject[m.subject]
	return i, found && i != ambiguous && m.subject != ""
}
