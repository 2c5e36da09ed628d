package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"

	"claude-council/helper/internal/provider"
)

const (
	// maxEventBytes has room for an event that repeats the longest answer, escaped.
	maxEventBytes = 4 * provider.MaxAnswerBytes
	tailBytes     = 8 << 10
	// afterword is how long we wait for the token counts once the answer is complete.
	afterword = 3 * time.Second
)

var (
	errEndedEarly = errors.New("the stream ended without its closing event")
	errEndless    = errors.New("the stream is too long")
)

// stream is a response's body, under a watchdog that any byte satisfies.
type stream struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	silence  time.Duration
	watchdog *time.Timer
	response *http.Response
	// tail is the end of what was read.
	tail  []byte
	total int
}

func newStream(ctx context.Context, silence time.Duration) *stream {
	if silence == 0 {
		silence = math.MaxInt64
	}
	s := &stream{silence: silence}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.watchdog = time.AfterFunc(silence, func() { s.cancel(errSilent) })
	return s
}

func (s *stream) attach(response *http.Response) {
	s.response = response
	s.watchdog.Reset(s.silence)
}

func (s *stream) Read(p []byte) (int, error) {
	if s.total > provider.MaxStreamBytes {
		return 0, errEndless
	}
	n, err := s.response.Body.Read(p)
	if s.total += n; n > 0 {
		s.watchdog.Reset(s.silence)
		if s.tail = append(s.tail, p[max(0, n-tailBytes):n]...); len(s.tail) > 2*tailBytes {
			s.tail = append(s.tail[:0], s.tail[len(s.tail)-tailBytes:]...)
		}
	}
	return n, err
}

func (s *stream) close() {
	s.watchdog.Stop()
	s.cancel(nil)
	if s.response != nil {
		_ = s.response.Body.Close()
	}
}

func (s *stream) breakdown(err error, connected bool) *breakdown {
	if errors.Is(context.Cause(s.ctx), errSilent) {
		err = errSilent
	}
	return &breakdown{cause: err, connected: connected}
}

// feed reads the stream into a. Only the format's own ending makes it succeed.
func (s *stream) feed(f format, a *answer) error {
	body := bufio.NewReader(s)
	head, err := skipBlanks(body)
	if err != nil {
		return s.endedEarly(err)
	}
	// Content types are too often wrong to go by.
	events := serverSentEvents
	if head[0] == '{' || head[0] == '[' {
		events = jsonValues
	}
	err = events(body, func(event []byte) error {
		if err := f.read(a, event); err != nil {
			return err
		}
		if a.closed {
			return io.EOF
		}
		if a.end != unfinished && s.silence > afterword {
			s.silence = afterword
			s.watchdog.Reset(afterword)
		}
		return nil
	})
	if _, reported := errors.AsType[*problem](err); reported {
		return err
	}
	if a.end != unfinished {
		return nil
	}
	if p := s.trailingProblem(); p != nil {
		return p
	}
	_, garbled := errors.AsType[*json.SyntaxError](err)
	if !a.begun && (err == nil || garbled) && !bytes.HasPrefix(head, []byte(":")) {
		return unreadable(head)
	}
	return s.endedEarly(err)
}

func (s *stream) endedEarly(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		err = errEndedEarly
	}
	return s.breakdown(err, true)
}

// skipBlanks passes over what servers send to keep a connection alive, and returns a copy of what comes next.
func skipBlanks(body *bufio.Reader) ([]byte, error) {
	for {
		r, _, err := body.ReadRune()
		if err != nil {
			return nil, err
		}
		if !strings.ContainsRune(whitespace+"\uFEFF", r) {
			_ = body.UnreadRune()
			head, err := body.Peek(body.Buffered())
			return bytes.Clone(head), err
		}
	}
}

func serverSentEvents(body io.Reader, each func(event []byte) error) error {
	// Some servers leave out the blank line after their last event.
	body = io.MultiReader(body, strings.NewReader("\n\n"))
	for event, err := range sse.Read(body, &sse.ReadConfig{MaxEventSize: maxEventBytes}) {
		if data := strings.TrimSpace(event.Data); strings.HasPrefix(data, "{") || data == chatDone {
			err = each([]byte(data))
		}
		if errors.Is(err, bufio.ErrTooLong) {
			return errEndless
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// jsonValues reads Ollama's lines, and the one object or array of a server that does not stream.
func jsonValues(body io.Reader, each func(event []byte) error) error {
	limited := &io.LimitedReader{R: body}
	decoder := json.NewDecoder(limited)
	for {
		limited.N = maxEventBytes
		var value json.RawMessage
		switch err := decoder.Decode(&value); {
		case err != nil && limited.N == 0:
			return errEndless
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		events := []json.RawMessage{value}
		if value[0] == '[' {
			events = nil
			if err := json.Unmarshal(value, &events); err != nil {
				return err
			}
		}
		for _, event := range events {
			if err := each(event); err != nil {
				return err
			}
		}
	}
}

// trailingProblem finds an error that was sent as bare JSON, which an event parser passes over. Gemini does that.
func (s *stream) trailingProblem() *problem {
	start := bytes.LastIndex(s.tail, []byte("\n{")) + 1
	var body struct {
		Error, Message, Detail any
		Done                   *bool
	}
	if decode(s.tail[start:], &body) != nil || body.Done != nil || body.Error == nil && body.Message == nil && body.Detail == nil {
		return nil
	}
	return parseProblem(s.tail[start:])
}
