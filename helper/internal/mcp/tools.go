package mcp

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// addTools registers the tools. Their descriptions are short, since some clients send them with every request.
func (s *server) addTools(sdkServer *sdk.Server) {
	spends, reads := &sdk.ToolAnnotations{DestructiveHint: new(false)}, &sdk.ToolAnnotations{ReadOnlyHint: true}
	addTool(s, sdkServer, &sdk.Tool{Name: "start", Annotations: spends, InputSchema: startSchema(),
		Description: "Convene a council and return its brief. Takes minutes and may cost money. Add --budget, --providers or --exclude only if the user says so."}, (*call).start)
	addTool(s, sdkServer, &sdk.Tool{Name: "continue", Annotations: spends,
		Description: "Go on with a run as its brief says, wait for it after a timeout, or cancel it."}, (*call).resume)
	addTool(s, sdkServer, &sdk.Tool{Name: "result", Annotations: reads, Description: "Show a run, or list or search the runs."}, (*call).result)
	addTool(s, sdkServer, &sdk.Tool{Name: "status", Annotations: reads, Description: "Show which providers work, and how to fix the others."}, (*call).status)
}

type projectInput struct {
	Project string `json:"project" jsonschema:"absolute working directory"`
}

func (p projectInput) dir() string { return p.Project }

type startInput struct {
	projectInput
	Words   string `json:"words,omitempty" jsonschema:"the question, or a review's focus, after any flags (--file PATH, --diff, --base BRANCH) or prefix (debate:)"`
	Context string `json:"context,omitempty" jsonschema:"what members must know of this conversation"`
	As      string `json:"as,omitempty"`
}

// startSchema describes startInput, with the protocols that "as" takes.
func startSchema() *jsonschema.Schema {
	schema, err := jsonschema.For[startInput](nil)
	if err != nil {
		panic(err)
	}
	names := slice.Map(registry.Router().Protocols, func(p request.Protocol) string { return string(p) })
	last := len(names) - 1
	schema.Properties["as"].Description = strings.Join(names[:last], ", ") + " or " + names[last]
	return schema
}

func (c *call) start(ctx context.Context, in startInput) error {
	var given []flags.Value
	if in.As != "" {
		given = append(given, flags.Value{Name: request.AsFlag.Name, Text: in.As})
	}
	req, err := c.Route(ctx, in.Words, given...)
	if err != nil {
		return err
	}
	req.HostContext = []byte(in.Context)
	switch {
	case req.Stdin:
		return fault.New(fault.BadArg, "--stdin cannot be used with this tool").Hint("give the text as context, or attach a file with --file")
	case req.DryRun:
		preview, err := c.Preview(ctx, req)
		if err != nil {
			return err
		}
		return c.print(preview, "brief")
	case req.Async:
		return c.startInBackground(ctx, req)
	default:
		return c.play(ctx, func(ctx context.Context) (*record.Run, error) { return c.Start(ctx, req) })
	}
}

// startInBackground stores a run, and shows it as soon as it has begun. Before that it would look dead.
func (c *call) startInBackground(ctx context.Context, req request.Request) error {
	run, err := c.Launch(ctx, req)
	if err != nil {
		return err
	}
	return c.playWithin(ctx, time.Nanosecond, func(ctx context.Context) (*record.Run, error) {
		return c.Next(ctx, run.Dir, app.NextOptions{})
	})
}

type continueInput struct {
	projectInput
	Run       string  `json:"run"`
	Task      string  `json:"task,omitempty"`
	Reply     string  `json:"reply,omitempty" jsonschema:"the task's answer, if no file can be written"`
	Model     string  `json:"model,omitempty"`
	Failed    string  `json:"failed,omitempty"`
	Batched   bool    `json:"batched,omitempty"`
	Simulated bool    `json:"simulated,omitempty"`
	Budget    float64 `json:"budget,omitempty"`
	Quorum    int     `json:"quorum,omitempty"`
	Again     bool    `json:"again,omitempty"`
	Recheck   bool    `json:"recheck,omitempty"`
	Cancel    bool    `json:"cancel,omitempty"`
}

// resume is the continue tool: it cancels a run, checks the fixes to a review, stores a task's reply, or continues the run.
func (c *call) resume(ctx context.Context, in continueInput) error {
	reply := record.Submission{Text: in.Reply, Model: text.Line(in.Model), Failure: in.Failed}
	options := app.NextOptions{Quorum: in.Quorum, Again: in.Again}
	if in.Batched {
		options.Execution = record.Batched
	}
	if in.Simulated {
		options.Execution = record.OneContext
	}
	if in.Budget != 0 {
		options.Budget = &in.Budget
	}
	switch {
	case in.Cancel:
		return c.printBrief(c.Cancel(ctx, in.Run))
	case in.Recheck:
		req, err := c.Recheck(ctx, in.Run)
		if err != nil {
			return err
		}
		return c.play(ctx, func(ctx context.Context) (*record.Run, error) { return c.Start(ctx, req) })
	case len(in.Reply)+len(in.Failed) > provider.MaxAnswerBytes:
		return fault.New(fault.TooLarge, "the reply is longer than %d MB", provider.MaxAnswerBytes>>20).Hint("shorten it")
	case in.Budget < 0:
		return fault.New(fault.BadArg, "the budget cannot be %v", in.Budget).Hint("give US dollars, such as 0.5")
	case in.Task == "" && in.Reply+in.Model+in.Failed != "":
		return fault.New(fault.BadArg, "reply, model and failed are about one task, and none is named").Hint("give its id as task")
	case in.Task == "":
		return c.play(ctx, func(ctx context.Context) (*record.Run, error) { return c.Next(ctx, in.Run, options) })
	case options != app.NextOptions{}:
		return fault.New(fault.BadArg, "batched, simulated, budget, quorum and again are about the whole run").Hint("give them in a call of their own, with no task")
	default:
		return c.play(ctx, func(ctx context.Context) (*record.Run, error) { return c.Reply(ctx, in.Run, in.Task, reply) })
	}
}

type resultInput struct {
	projectInput
	Run   string `json:"run,omitempty" jsonschema:"an id, last, or words to search for"`
	Wait  bool   `json:"wait,omitempty"`
	Whole bool   `json:"whole,omitempty" jsonschema:"shorten nothing"`
	Page  string `json:"page,omitempty" jsonschema:"as a long result names it"`
}

func (c *call) result(ctx context.Context, in resultInput) error {
	if in.Page != "" {
		page, err := c.server.pager.findPage(in.Page)
		c.output.WriteString(page)
		return err
	}
	if in.Run == "" && !in.Wait && !in.Whole {
		return c.print(c.List(), "brief")
	}
	if words := strings.TrimSpace(in.Run); words != "" && !in.Wait && !in.Whole && !c.NamesRun(ctx, words) {
		found, err := c.Search(words)
		if err != nil {
			return err
		}
		return c.print(found, "brief")
	}
	read := c.Result
	if in.Wait {
		limit, err := c.waitLimit()
		if err != nil {
			return err
		}
		read = func(ctx context.Context, ref string) (*record.Run, error) { return c.waitFor(ctx, ref, limit) }
	}
	run, err := read(ctx, cmp.Or(strings.TrimSpace(in.Run), "last"))
	if run != nil && in.Whole {
		return cmp.Or(c.print(c.Subject(run, "markdown"), "markdown"), err)
	}
	return c.printBrief(run, err)
}

func (c *call) status(ctx context.Context, _ projectInput) error {
	req, err := c.NewRequest(request.Ask, "")
	if err != nil {
		return err
	}
	checkup, err := c.Check(ctx, req, app.FreeProbe)
	if err != nil {
		return err
	}
	return c.print(checkup, "brief")
}

// printBrief prints run, unless it is nil, and returns err. It takes the results of a council's method as they come.
func (c *call) printBrief(run *record.Run, err error) error {
	if run == nil {
		return err
	}
	return cmp.Or(c.print(c.Subject(run, "brief"), "brief"), err)
}

func (c *call) print(subject report.Subject, format string) error {
	reader := c.Reader()
	reader.Project = c.dir
	return report.Print(&c.output, format, subject, reader)
}
