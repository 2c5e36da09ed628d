package fakevendor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
)

type object = map[string]any

// response is one Reply on its way to a client.
type response struct {
	Reply
	w       http.ResponseWriter
	request Request
	// serial keeps ids unique across a conversation.
	serial int
	events int
}

// speaker renders a response in one wire format.
type speaker interface {
	stream()
	whole() object
	failure(status int, message string) object
}

func (r *response) speaker() speaker {
	switch r.request.Format {
	case Responses, Agent:
		return responses{r}
	case Messages:
		return messages{r}
	case Gemini:
		return gemini{r}
	case Ollama:
		return ollama{r}
	default:
		return chat{r}
	}
}

func (r *response) send() {
	if !pause(r.request.Gone, r.Delay) {
		return
	}
	r.fillDefaults()
	speaker, streamed := r.speaker(), r.request.Stream && !r.Unstreamed
	switch {
	case r.Body != "":
		r.sendBody(r.Body)
	case r.Status >= http.StatusMultipleChoices:
		r.sendBody(encode(speaker.failure(r.Status, r.errorMessage())))
	case streamed && r.request.Format == Ollama:
		r.begin("application/x-ndjson")
		speaker.stream()
	case streamed:
		r.begin("text/event-stream")
		speaker.stream()
	case r.End == ErrorEvent:
		r.sendBody(encode(r.overload()))
	case r.broken():
		r.sendBody("{")
	default:
		r.sendBody(encode(speaker.whole()))
	}
	r.hangUp()
}

func (r *response) fillDefaults() {
	r.Model = cmp.Or(r.Model, r.request.Model)
	r.Status = cmp.Or(r.Status, http.StatusOK)
	if r.Usage == (Usage{}) {
		r.Usage = Usage{
			Input:     tokens(r.request.System) + tokens(r.request.Prompt),
			Output:    tokens(r.Text) + tokens(r.Reasoning),
			Reasoning: tokens(r.Reasoning),
		}
	}
}

func (r *response) errorMessage() string {
	if r.Status == http.StatusNotFound {
		return cmp.Or(r.Text, "The model "+r.request.Model+" was not found.")
	}
	return cmp.Or(r.Text, http.StatusText(r.Status))
}

func (r *response) begin(contentType string) {
	r.w.Header().Set("Content-Type", contentType)
	maps.Copy(r.w.Header(), r.Header)
	r.w.WriteHeader(r.Status)
}

func (r *response) sendBody(body string) {
	switch start := strings.TrimSpace(body); {
	case strings.HasPrefix(start, "{"), strings.HasPrefix(start, "["):
		r.begin("application/json")
	case strings.HasPrefix(start, "<"):
		r.begin("text/html")
	default:
		r.begin("text/event-stream")
	}
	r.write(body)
}

// broken reports whether the format's closing events are withheld.
func (r *response) broken() bool { return r.End == Drop || r.End == Unfinished || r.End == Stall }

func (r *response) hangUp() {
	if r.End != Drop && r.End != Stall {
		return
	}
	r.flush()
	if r.End == Stall {
		<-r.request.Gone
	}
	panic(http.ErrAbortHandler)
}

func (r *response) overload() object {
	return r.speaker().failure(http.StatusServiceUnavailable, OverloadMessage)
}

// pieces yields text as deltas: word by word when paced, and otherwise in two halves.
func (r *response) pieces(text string) iter.Seq[string] {
	words := strings.SplitAfter(text, " ")
	size := 1
	if r.Pace == 0 {
		size = (len(words) + 1) / 2
	}
	return func(yield func(string) bool) {
		for group := range slices.Chunk(words, size) {
			piece := strings.Join(group, "")
			if piece == "" {
				continue
			}
			if !pause(r.request.Gone, r.Pace) || !yield(piece) {
				return
			}
			r.flush()
		}
	}
}

// data sends an unnamed server-sent event.
func (r *response) data(body object) { r.write("data: " + encode(body) + "\n\n") }

// event sends a server-sent event that is named after its type.
func (r *response) event(kind string, body object) {
	body["type"] = kind
	r.write("event: " + kind + "\n")
	r.data(body)
	r.events++
}

// A failed write means that the client has left, which a script may well intend.
func (r *response) write(s string) { _, _ = io.WriteString(r.w, s) }
func (r *response) flush()         { _ = http.NewResponseController(r.w).Flush() }

func (r *response) id(prefix string, index int) string {
	return fmt.Sprintf("%s_%d_%d", prefix, r.serial, index)
}

// reason picks a format's word for the way the reply ends.
func (r *response) reason(complete, calls, limit, refusal string) string {
	switch {
	case r.End == TokenLimit:
		return limit
	case r.End == Refusal:
		return refusal
	case len(r.Calls) > 0:
		return calls
	}
	return complete
}

func tokens(text string) int { return (len(text) + 3) / 4 }

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("fakevendor: the script's reply is not JSON: %v", err))
	}
	return string(data)
}

func with(base, more object) object {
	maps.Copy(base, more)
	return base
}
