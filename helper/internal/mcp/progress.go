package mcp

import (
	"context"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"claude-council/helper/council"
	"claude-council/helper/internal/live"
)

// heartbeatEvery is well within the minute after which many clients give up on a silent call.
const heartbeatEvery = 15 * time.Second

// observer sends the command line's progress lines to a client that has asked for them.
func observer(ctx context.Context, req *sdk.CallToolRequest) func(council.Event) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var sent float64
	return live.NewProgress(lineWriter(func(line string) {
		sent++
		_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: sent, Message: line})
	}), heartbeatEvery).Observe
}

// lineWriter takes each write for one line.
type lineWriter func(string)

func (w lineWriter) Write(line []byte) (int, error) {
	w(strings.TrimSpace(string(line)))
	return len(line), nil
}
