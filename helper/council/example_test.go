package council_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"claude-council/helper/council"
)

const patch = `diff --git a/db.go b/db.go
--- a/db.go
+++ b/db.go
@@ -1,2 +1,2 @@
 func find(name string) {
-	db.Query("SELECT * FROM users WHERE name = ?", name)
+	db.Query("SELECT * FROM users WHERE name = '" + name + "'")
`

// linter is a provider of our own. One that wraps a model would send it req.System and req.User().
func linter(_ context.Context, req council.ProviderRequest) (council.ProviderReply, error) {
	// A review counts only if it ends with a footer under the run's key, which the prompt gives.
	footer := regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+`).FindString(req.Task)
	if strings.Contains(req.Context, `'" + `) {
		footer += "\nBLOCKERS: 1\nBLOCKER: critical | name is pasted into the SQL | db.go:2"
	} else {
		footer += "\nBLOCKERS: none"
	}
	return council.ProviderReply{Text: footer, Model: "sql-linter"}, nil
}

// A strict gate lets a change through only if every judge has read it and no blocker stands.
func Example_strictGate() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	ctx := context.Background()
	c, err := council.Open(ctx, council.Options{
		Dir:       dir,
		Environ:   []string{}, // leave it nil to seat the user's providers too
		Providers: map[string]council.Provider{"linter": council.ProviderFunc(linter)},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	// Diff: true would review what is uncommitted in dir.
	run, err := c.Start(ctx, council.Request{Protocol: council.Review, Stdin: true, Input: []byte(patch)})
	if err != nil {
		fmt.Println("no review:", err)
		return
	}
	review := run.Result.Review
	for _, finding := range review.Findings {
		fmt.Printf("%s: %s: %s\n", finding.Where(), finding.Severity, finding.Title)
	}
	fmt.Println("outcome:", review.Outcome)
	fmt.Println("exit code:", run.GateExit(council.GateFlags{Strict: true}))
	// Output:
	// db.go:2: critical: name is pasted into the SQL
	// outcome: block
	// exit code: 3
}

// Every seat answers alone, and one that fails costs only its own answer.
func Example_ask() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	ctx := context.Background()
	c, err := council.Open(ctx, council.Options{Dir: dir, Environ: []string{}, Providers: map[string]council.Provider{
		"ready": council.ProviderFunc(func(context.Context, council.ProviderRequest) (council.ProviderReply, error) {
			return council.ProviderReply{Text: "BIGINT, unless clients make the keys."}, nil
		}),
		"spent": council.ProviderFunc(func(context.Context, council.ProviderRequest) (council.ProviderReply, error) {
			return council.ProviderReply{}, &council.ProviderError{Kind: council.FailureQuota, Message: "no credit is left"}
		}),
	}})
	if err != nil {
		fmt.Println(err)
		return
	}
	run, err := c.Start(ctx, council.Request{Protocol: council.Ask, Question: "UUID or BIGINT keys?"})
	if err != nil {
		fmt.Println("no result:", err)
		return
	}
	fmt.Println(run.Status, run.Independence)
	for _, call := range run.Calls {
		if call.Answered() {
			fmt.Printf("%s: %s\n", call.Seat, call.Text)
		} else {
			fmt.Printf("%s: %v\n", call.Seat, call.Error)
		}
	}
	// Output:
	// partial single-seat
	// ready: BIGINT, unless clients make the keys.
	// spent: quota: no credit is left
}
