package request

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
)

func (r *Request) setDiff(value string) error {
	r.Diff, r.Range = true, value
	return nil
}

// setFollow refuses the question that `--follow "And then?"` would take for a run. A run's directory may have spaces too.
func (r *Request) setFollow(value string) error {
	if strings.ContainsAny(strings.TrimSpace(value), " ?") && !strings.ContainsAny(value, `/\`) {
		return errors.New(`a run before the question, as in --follow last "And then?"`)
	}
	return setText(&r.Follow)(value)
}

func (r *Request) setAutoContext(value string) error {
	err := setSwitch(&r.AutoContext)(value)
	r.NamedOnly = !r.AutoContext
	return err
}

func (r *Request) setNoAutoContext(value string) error {
	err := setSwitch(&r.NamedOnly)(value)
	r.AutoContext = !r.NamedOnly
	return err
}

// InsistsOnProject reports whether the user said, for this very question, that it is about the project. A setting does not.
func (r Request) InsistsOnProject() bool {
	return r.AutoContext && r.gave("auto-context") || r.Context == ContextExpanded && r.gave("context")
}

// addExclusions adds to what settings and earlier flags have excluded.
func (r *Request) addExclusions(value string) error {
	patterns := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '\n' })
	if strings.Trim(value, ", \t\n") == "" || strings.ContainsAny(value, "{}") {
		return errors.New("patterns as in .gitignore, which has no braces, such as '*.lock' or 'data/'")
	}
	for _, pattern := range patterns {
		if pattern = strings.TrimSpace(pattern); pattern != "" && !slices.Contains(r.Exclude, pattern) {
			r.Exclude = append(r.Exclude, pattern)
		}
	}
	return nil
}

func materialOptions(r *Request) []option {
	return []option{
		{Spec: flags.Spec{Name: "prompt", Arg: "TEXT", Hidden: true}, store: setText(&r.Question)},
		flagOnly("file", "PATH", "attach a file, its lines (PATH:10-40), a directory or the output of 'cmd:COMMAND'; may repeat", addText(&r.Files), "f"),
		flagOnly("diff", "[RANGE]", "attach a git range, or everything uncommitted", r.setDiff),
		setting("exclude", "GLOB", "leave out the paths that match, as in .gitignore; may repeat", r.addExclusions),
		flagOnly("stdin", "", "attach standard input, even if a loop or a hook shares it or it is slow to start", setSwitch(&r.Stdin)).
			byDefault("only a pipe or file given to this command"),
		flagOnly("image", "PATH", "attach one png, jpg, webp or gif of up to 10 MB", setText(&r.Image)),
		setting("auto-context", "", "take the question to be about this project, whatever its words", r.setAutoContext).idle(Review, Plan),
		setting("no-auto-context", "", "send only what you attach, and allow no look-ups", r.setNoAutoContext),
		flagOnly("no-redact", "", "send secret files and likely secrets as they are", setSwitch(&r.NoRedact)),
		flagOnly("follow", "RUN", "go on from an earlier run: its id, the last six characters of that, or last", r.setFollow),
	}
}

// takesRange returns the test of whether the word after --diff is its value. In a review any
// single word is, so that a misspelt branch is an error and does not become the review's focus.
func takesRange(ctx context.Context, cfg *config.Config, p Protocol) func(word string) bool {
	return func(word string) bool {
		lone := !strings.ContainsAny(word, " \t\n") && !strings.HasPrefix(word, "-")
		return lone && (p == Review || revision().MatchString(word)) || cfg.Repo != nil && cfg.Repo.Resolves(ctx, word)
	}
}

// namesPath reports whether a word is an existing path, perhaps with a range of lines, or a glob.
func namesPath(cfg *config.Config, word string) bool {
	return exists(cfg, lineNumbers().ReplaceAllString(word, "")) || strings.Contains(word, "*.") || strings.Contains(word, "/*")
}

// isAnotherPath recognises b.ts in "--file a.ts b.ts", as a shell's glob gives it.
func isAnotherPath(cfg *config.Config) func(first, word string, apart bool) bool {
	return func(first, word string, apart bool) bool {
		if !apart {
			// "test" in "--file a.ts test this" is a word, even if there is such a directory.
			return strings.ContainsAny(word, `./\`) && exists(cfg, word)
		}
		if strings.ContainsAny(word, " \t\n") {
			return exists(cfg, word)
		}
		// A misspelt name is taken too, so that it is reported.
		return namesPath(cfg, word) || sameExtension(first, word)
	}
}

// isFromSameGlob is like isAnotherPath, for --exclude. It is stricter, since a path excluded by mistake would go unreviewed.
func isFromSameGlob(cfg *config.Config) func(first, word string, apart bool) bool {
	return func(first, word string, apart bool) bool {
		sameDir := filepath.Dir(first) == filepath.Dir(word) && filepath.Dir(word) != "."
		return apart && exists(cfg, first) && exists(cfg, word) && (sameDir || sameExtension(first, word))
	}
}

func exists(cfg *config.Config, path string) bool { return config.Exists(cfg.Resolve(path)) }

func sameExtension(a, b string) bool {
	return len(filepath.Ext(a)) > 1 && filepath.Ext(a) == filepath.Ext(b)
}
