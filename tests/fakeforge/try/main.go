// Try opens a shell in a clone whose pull request is on a mock forge, with a sample model. scripts/try-forge builds and starts it.
package main

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"claude-council/tests/fakeforge"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

const welcome = `This shell is in a clone of %s, on a mock. No model is asked:
a sample one finds fault with each line that ends in "# BUG: title". All is deleted when you exit.

  council review 42 --post
  forge show
  forge reply maintainer 1 this is intended
  git commit -am 'Fix mean' && git push

`

func main() {
	var err error
	if filepath.Base(os.Args[0]) == "forge" {
		err = command(os.Args[1:])
	} else {
		err = shell(fakeforge.Kind(os.Args[1]), os.Args[2], fakeforge.SchemasIn(os.Args[3], os.Args[4]))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// shell expects the helper in work, and this program there under the name "forge" too.
func shell(kind fakeforge.Kind, work string, schemas fakeforge.Schemas) error {
	f := fakeforge.New(kind, work, schemas)
	defer f.Close()
	f.Commit(fakeforge.Base, map[string]string{"cart.py": "def mean(prices):\n    raise NotImplementedError\n"})
	f.Commit(fakeforge.Head, map[string]string{"cart.py": "def mean(prices):\n    return sum(prices) / len(prices)  # BUG: mean divides by zero for an empty cart\n"})
	vendor := fakevendor.Start(fakeforge.Reviewer)
	defer vendor.Close()
	control := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out, err := f.Do(r.URL.Query()["word"]...)
		if err != nil {
			out = err.Error() + "\n"
		}
		fmt.Fprint(w, out)
		for _, violation := range f.Violations() {
			fmt.Fprintln(w, "== violation:", violation)
		}
	}))
	defer control.Close()

	// Nothing of the user's but PATH and the terminal, so that no real forge or provider can be found.
	env := map[string]string{
		"HOME": work, "PATH": work + string(os.PathListSeparator) + os.Getenv("PATH"), "TERM": os.Getenv("TERM"), "PS1": string(kind) + "$ ", "FORGE": control.URL,
		"GIT_AUTHOR_NAME": "author", "GIT_AUTHOR_EMAIL": "author@example.com", "GIT_COMMITTER_NAME": "author", "GIT_COMMITTER_EMAIL": "author@example.com",
		"COUNCIL_PROVIDERS": "openai,gemini",
	}
	maps.Copy(env, f.DeskEnv(fakeforge.BotToken))
	maps.Copy(env, sandbox.VendorEnv(vendor, "openai", "gemini"))
	cmd := exec.Command("sh", "-c", `git clone -qb "$1" "$2" shop && cd shop && exec sh`, "sh", fakeforge.Head, f.Securely(f.CloneURL()))
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = work, os.Stdin, os.Stdout, os.Stderr
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is for the shell
	fmt.Printf(welcome, f.Securely(f.PullURL()))
	return cmd.Run()
}

// command has the mock that started the shell carry out the words.
func command(words []string) error {
	response, err := http.Get(os.Getenv("FORGE") + "?" + url.Values{"word": words}.Encode())
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	_, err = io.Copy(os.Stdout, response.Body)
	return err
}
