package terminal

import (
	"regexp"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func TestTabCompletesInEachShell(t *testing.T) {
	t.Parallel()
	key := regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+`)
	for shell, start := range map[string][2]string{
		"bash": {"bash --norc", `eval "$(council completion bash)"`},
		"zsh":  {"zsh -f", `autoload -Uz compinit; compinit -u -D; eval "$(council completion zsh)"`},
		"fish": {"fish --no-config", "set fish_autosuggestion_enabled 0; council completion fish | source"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			w := sandbox.New(t)
			if shell != "bash" {
				w.Install(shell)
			}
			w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
				return fakevendor.Reply{Text: key.FindString(r.Prompt) + "\nBLOCKERS: 1\nBLOCKER: critical | it drops the tables | app.go:1\nQUOTE: dropTables()\nFIX: remove it"}
			}, "aa", "bb")
			w.Write("notes.txt", "")
			w.Commit()
			w.Must("git", "branch", "release")
			w.Write(".council.yaml", "rosters: {fastest: [aa]}\n")
			w.Write("app.go", "dropTables()\n")
			type identified struct{ ID string }
			run := sandbox.Decode[identified](t, w.Must("council", "review", "--format", "json")).ID
			finding := sandbox.Decode[struct{ Findings []identified }](t, w.Must("council", "findings", "--format", "json")).Findings[0].ID

			pane := Start(t, w, 200, 40)
			pane.Type("exec " + start[0])
			pane.Type(start[1] + `; printf 'is%s\n' ready`)
			pane.Await("isready")
			for _, line := range [][2]string{
				{"dism", "iss"}, {"ask why --dry", "-run"}, {"result --format sa", "rif"}, {"decide --depth=de", "ep"},
				{"ask --roles devil,sim", "plicity"}, {"eval -m aa:x,fast", "est"}, {"review --base rel", "ease"}, {"ask --file not", "es.txt"},
				{"next last rec", "heck"}, {"gate off pl", "ans"}, {"dismiss ", finding},
				{"result " + run[:8], run[8:]}, {"watch " + run[len(run)-6:len(run)-1], run[len(run)-1:]},
			} {
				pane.Tmux("send-keys", "-t", pane.ID, "-l", "council "+line[0]+"\t")
				pane.Await(regexp.QuoteMeta("council " + line[0] + line[1]))
				pane.Press("C-u")
			}
		})
	}
}
