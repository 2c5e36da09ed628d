package agentcli

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/text"
)

// Script is a provider of the user's own making. It is called with
// --prompt-file PATH [--image-file PATH --image-mime TYPE], and prints the answer.
type Script struct {
	Name, Path string
	// Key reaches it as <NAME>_API_KEY, wherever the user has set it.
	Key     string
	Silence time.Duration
	Config  *config.Config
	// OutsideProject has it run in its scratch directory.
	OutsideProject bool
}

// exitNoModel is how a script says that its model is unavailable.
const exitNoModel = 3

// Ask implements provider.Provider.
func (s Script) Ask(ctx context.Context, req provider.Request) (provider.Reply, error) {
	scratchDir := newScratchPath(s.Config)
	defer func() { _ = os.RemoveAll(scratchDir) }()
	l := s.launch(req, scratchDir)
	if l.err != nil {
		return provider.Reply{}, l.err
	}
	var stdout []byte
	var stderr tailBuffer
	running, stop := context.WithCancel(ctx)
	defer stop()
	l.stderr, l.stdout = &stderr, writerFunc(func(data []byte) {
		stdout = append(stdout, data...)
		if len(stdout) > provider.MaxAnswerBytes {
			stop()
		}
		req.Watch().Text(string(data))
	})
	exit, err := l.run(running)
	answer, _ := text.Decode(stdout)
	reply := limitLength(provider.Reply{Text: strings.TrimRight(answer, "\n"), Model: req.Model})
	switch {
	case err != nil && ctx.Err() != nil:
		return reply, ctx.Err()
	case len(stdout) > provider.MaxAnswerBytes:
		reply.Cut = cutTooLong
		return reply, nil
	case errors.Is(err, errTooMuchOutput):
		return reply, s.failure(exit, s.Name+": "+err.Error())
	case errors.Is(err, errSilent):
		return reply, stallError(s.Config.Env, s.Name, l.process)
	case err != nil:
		return reply, &provider.Error{Kind: provider.Other, Message: err.Error(), Cause: err, Help: "make it executable, with a #! line if it is a script"}
	case exit != 0:
		return provider.Reply{}, s.failure(exit, cmp.Or(errorLineOf(stderr.String()), errorLineOf(answer)))
	default:
		return reply, nil
	}
}

func (s Script) launch(req provider.Request, scratchDir string) *launch {
	l := &launch{scratchDir: scratchDir, process: process{
		path: s.Path, dir: s.Config.Dir, env: seatEnvironment(s.Config.Env.List), silence: s.Silence, alive: req.Watch().Active,
	}}
	if s.OutsideProject {
		l.dir = scratchDir
	}
	for _, variable := range [][2]string{{"API_KEY", s.Key}, {"MODEL", req.Model}, {"REASONING_EFFORT", req.Effort}} {
		if variable[1] != "" {
			l.setenv(config.Variable(s.Name) + "_" + variable[0] + "=" + variable[1])
		}
	}
	l.add("--prompt-file", l.writeFile("prompt.txt", func(w io.Writer) {
		for _, piece := range req.Pieces() {
			writeString(piece)(w)
		}
	}))
	if req.Image != nil {
		l.add("--image-file", l.writeFile("image.base64", writeString(base64.StdEncoding.EncodeToString(req.Image.Data))), "--image-mime", req.Image.MediaType)
	}
	return l
}

func (s Script) failure(exit int, message string) *provider.Error {
	c := reportedError{message: cmp.Or(message, fmt.Sprintf("%s exited with status %d", s.Name, exit))}
	if exit == exitNoModel {
		c.kind = provider.Model
	}
	failure := &provider.Error{Kind: c.classify(), Message: oneLine(c.message)}
	failure.Help = nextStep(s.Config.Env, s.Name, failure.Kind)
	if failure.Kind == provider.Auth {
		failure.Help = "check " + config.Variable(s.Name) + "_API_KEY"
	}
	return failure
}
