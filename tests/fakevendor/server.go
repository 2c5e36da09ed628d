// Package fakevendor is a scripted model server on loopback, for tests, demos and benchmarks.
// One server plays any number of providers in any of the wire formats that the vendors use.
//
//	server := fakevendor.Start(func(r fakevendor.Request) fakevendor.Reply {
//		return fakevendor.Reply{Text: r.Name + " says 42."}
//	})
//	defer server.Close()
//	env := "OPENAI_BASE_URL=" + server.URL("openai")
package fakevendor

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"
)

// Server answers each model call with whatever its script returns.
type Server struct {
	script func(Request) Reply
	http   *httptest.Server
	stop   context.CancelFunc

	mu       sync.Mutex
	requests []Request
	lookups  []Request
	models   []Model
	onLookup func(Request) Reply
}

// Start serves script on a free loopback port. Calls run concurrently, so a script that keeps
// state must guard it. A script may block: Request.Gone tells it when to give up.
func Start(script func(Request) Reply) *Server {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{script: script, stop: stop, models: []Model{DefaultModel()}}
	s.http = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	s.http.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	s.http.Start()
	return s
}

// URL is the base URL of the provider called name, which comes back as Request.Name.
// The format is chosen by how a path ends, so "/v1" may be added or left out.
func (s *Server) URL(name string) string { return s.http.URL + "/" + name }

// Requests returns the model calls so far, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Close ends stalled and delayed replies, and stops the server.
func (s *Server) Close() {
	s.stop()
	s.http.Close()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request := readRequest(r, body)
	if request.Format == "" {
		s.lookUp(w, request)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	serial := len(s.requests)
	s.mu.Unlock()

	out := &response{w: w, request: request, Reply: s.script(request), serial: serial}
	out.send()
}

// pause waits for d, and reports false when the client left first.
func pause(gone <-chan struct{}, d time.Duration) bool {
	if d <= 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-gone:
		return false
	}
}
