package fakevendor

import (
	"net/http"
	"slices"
	"strings"
)

// Model is an entry of the server's model listings.
type Model struct {
	Name string
	// ContextLength and Capabilities are what Ollama's /api/show reports.
	ContextLength int
	Capabilities  []string
}

// DefaultModel is the only model that a new server lists.
func DefaultModel() Model {
	return Model{Name: "llama3:latest", ContextLength: 131072, Capabilities: []string{"completion", "vision"}}
}

// SetModels replaces the listed models. A model call may still name any model.
func (s *Server) SetModels(models ...Model) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models = models
}

// OnLookup scripts the requests that are not model calls, such as listings. Only a reply's Delay,
// Status, Header and Body count; with no Status and no Body the usual answer is sent.
func (s *Server) OnLookup(script func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onLookup = script
}

// Lookups returns the requests so far that were not model calls.
func (s *Server) Lookups() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.lookups)
}

func (s *Server) lookUp(w http.ResponseWriter, request Request) {
	s.mu.Lock()
	s.lookups = append(s.lookups, request)
	script, models := s.onLookup, s.models
	s.mu.Unlock()

	out := &response{w: w, request: request}
	if script != nil {
		out.Reply = script(request)
	}
	if out.Status == 0 && out.Body == "" {
		status, answer := lookupAnswer(request, models)
		out.Status, out.Body = status, encode(answer)
	}
	out.send()
}

func lookupAnswer(request Request, models []Model) (int, object) {
	ends := func(suffix string) bool { return strings.HasSuffix(request.Path, suffix) }
	switch {
	case ends("/models"):
		return http.StatusOK, object{"object": "list", "has_more": false, "data": listing(models), "models": listing(models)}
	case ends("/api/tags"):
		return http.StatusOK, object{"models": listing(models)}
	case ends("/api/show"):
		return http.StatusOK, show(request.Model, models)
	case ends("/api/version"):
		return http.StatusOK, object{"version": "0.24.0"}
	case ends("/key"):
		return http.StatusOK, object{"data": object{"label": "fake"}}
	case ends("/count_tokens"), ends(":countTokens"):
		return http.StatusOK, object{"input_tokens": tokens(string(request.Body)), "totalTokens": tokens(string(request.Body))}
	}
	return http.StatusNotFound, object{"error": object{"message": "no such path: " + request.Path}}
}

// listing holds the fields of every vendor's model list at once.
func listing(models []Model) []object {
	list := []object{}
	for _, m := range models {
		list = append(list, object{"id": m.Name, "name": m.Name, "model": m.Name, "object": "model", "created": 1, "owned_by": "fake"})
	}
	return list
}

// show describes an unlisted model like the default one, since a model call may name any.
func show(name string, models []Model) object {
	model := DefaultModel()
	for _, m := range models {
		if m.Name == name || m.Name == name+":latest" {
			model = m
		}
	}
	return object{
		"capabilities": model.Capabilities,
		"model_info":   object{"general.architecture": "llama", "llama.context_length": model.ContextLength},
	}
}
