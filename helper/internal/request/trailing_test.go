package request_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/protocol/registry"
)

func projectWith(t *testing.T, files ...string) *config.Config {
	t.Helper()
	cfg := &config.Config{Dir: t.TempDir()}
	for _, name := range files {
		if err := os.WriteFile(filepath.Join(cfg.Dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return cfg
}

func TestAQuestionAboutACommandArrivesWhole(t *testing.T) {
	for _, words := range []string{
		"Why does this hang: kubectl get pods --output json",
		"Why does this hang: kubectl run web --image nginx",
		"Why does this hang? kubectl get pods --output pods.md",
		"Why does this hang?\nkubectl apply --dry-run",
		"Why does this hang?\n  mytool sync --quiet",
		"Why does this hang: mytool sync --file missing.yml",
		"why is mytool -x sync --verbose",
		"explain git log --follow main.go",
		"explain git config --local",
		"explain docker build . --no-cache",
		"explain go test ./... --format json",
		"explain pandoc a.txt --output a.html",
		"explain dotnet build --verbosity detailed",
		"explain black -q --diff",
		"explain mytool list --output json",
		"What does this mean? --output json",
		"What does this mean? --image nginx",
		"What does this mean? --force",
		"What does this mean? -q",
		"Why does this fail?\n\nmytool run web \\\n--image web.png",
		"explain mytool --files a",
		"what is --dry-run",
		"explain the handling of --quiet",
	} {
		r, err := registry.Router().Route(t.Context(), projectWith(t), words, nil)
		if err != nil || r.Question != words || len(r.Echo) > 0 {
			t.Errorf("%q became %q with %q, error %v", words, r.Question, r.Echo, err)
		}
	}
}

func TestFlagsAroundAQuestion(t *testing.T) {
	cfg := projectWith(t, "a.py", "b.py", "test", "shot.png")
	for words, want := range map[string]string{
		"Is this safe? --file a.py":                         "Is this safe?|--file=a.py",
		"Is this safe? --file a.py:10-40 --file 'src/*.go'": "Is this safe?|--file=a.py:10-40 --file=src/*.go",
		"Is this safe? -m aa":                               "Is this safe?|--providers=aa",
		"Is this safe.\n--output out.txt --quiet":           "Is this safe.|--output=out.txt --quiet",
		"explain this --file a.py --image shot.png":         "explain this|--file=a.py --image=shot.png",
		"explain this --output out.md":                      "explain this|--output=out.md",
		"explain this --file missing.py":                    "explain this|--file=missing.py",
		"is the docker setup safe --local":                  "is the docker setup safe --local|--local",
		"explain mytool --quiet":                            "explain mytool --quiet|--quiet",
		"explain docker compose --file a.py":                "explain docker compose --file a.py|--file=a.py",
		"explain kubectl get --output json --providers aa":  "explain kubectl get --output json|--providers=aa",
		"review: check git hooks --base main":               "check git hooks --base main|--base=main",
		"review: --base main the totals":                    "the totals|--base=main",
		"review: --diff the totals":                         "the totals|--diff",
		"review: the totals --diff develop":                 "the totals|--diff=develop",
		"review: this adds --dry-run":                       "this adds --dry-run|",
		"plan: a.py --strict":                               "a.py|--strict",
		"debate: -- --quiet or -q":                          "--quiet or -q|",
		"--file a.py b.py Compare these":                    "Compare these|--file=a.py --file=b.py",
		`--file a.py b.py "compare these"`:                  `"compare these"|--file=a.py --file=b.py`,
		"--file a.py b.py debate: which":                    "which|--file=a.py --file=b.py",
		"Which is better? --file a.py b.py":                 "Which is better?|--file=a.py --file=b.py",
		"--file a.py b.py calls this, why?":                 "b.py calls this, why?|--file=a.py --file=b.py",
		"--file a.py test this":                             "test this|--file=a.py",

		"review: --bsae main":               "unknown flag --bsae",
		"--output json hangs, why?":         "--output json does not look like a file for the report",
		"review: --cached":                  "|--staged",
		"review: the totals --bsae main":    "unknown flag --bsae",
		"review: --base":                    "--base needs a value",
		`review: --diff ""`:                 "--diff was given an empty value",
		"review: the totals --diff=":        "--diff was given an empty value",
		"Is this safe? --fiel a.py --quiet": "unknown flag --fiel",
		"Is this safe? --budget lots":       `--budget cannot be "lots"`,
		"--image shot.png b.png Which?":     `--image was given both "shot.png" and "b.png"`,
	} {
		r, err := registry.Router().Route(t.Context(), cfg, words, nil)
		got := r.Question + "|" + strings.Join(r.Echo, " ")
		if err != nil && fault.From(err).Code == fault.BadArg {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q\n got %s\nwant %s", words, got, want)
		}
	}
}

func TestALimitingFlagAmongTheWordsIsRefused(t *testing.T) {
	for words, refused := range map[string]bool{
		"is this ok? --file a.py --providers aa thanks":   true,
		"Is this safe? --dry-run please":                  true,
		"review: check it --base master please":           true,
		"review: check the view --exclude a.py please":    true,
		"review: check how `--strict` is parsed":          false,
		"Can I use --dry-run with it?":                    false,
		"Why does kubectl apply --dry-run print nothing?": false,
	} {
		if _, err := registry.Router().Route(t.Context(), projectWith(t, "a.py"), words, nil); (err != nil) != refused {
			t.Errorf("%q: %v", words, err)
		}
	}
}
