package fakevendor

import (
	"cmp"
	"net/http"
)

// gemini speaks Google's generateContent.
type gemini struct{ *response }

func (g gemini) stream() {
	for piece := range g.pieces(g.Reasoning) {
		g.data(g.partial(object{}, object{"text": piece, "thought": true}))
	}
	for piece := range g.pieces(g.Text) {
		g.data(g.partial(object{}, object{"text": piece}))
	}
	switch {
	case g.broken():
	case g.End == ErrorEvent:
		// The vendor sends this one bare, outside the event framing.
		g.write(encode(g.overload()) + "\n")
	default:
		g.data(g.last(""))
	}
}

func (g gemini) whole() object { return g.last(g.Text) }

func (gemini) failure(status int, message string) object {
	name := map[int]string{
		http.StatusBadRequest:         "INVALID_ARGUMENT",
		http.StatusUnauthorized:       "UNAUTHENTICATED",
		http.StatusForbidden:          "PERMISSION_DENIED",
		http.StatusNotFound:           "NOT_FOUND",
		http.StatusTooManyRequests:    "RESOURCE_EXHAUSTED",
		http.StatusServiceUnavailable: "UNAVAILABLE",
	}[status]
	return object{"error": object{"code": status, "message": message, "status": cmp.Or(name, "UNKNOWN")}}
}

func (g gemini) partial(candidate object, parts ...object) object {
	candidate = with(candidate, object{"index": 0, "content": object{"role": "model", "parts": parts}})
	return object{"candidates": []object{candidate}, "modelVersion": g.Model, "responseId": g.id("resp", 0)}
}

func (g gemini) last(text string) object {
	parts := []object{{"text": text}}
	for _, call := range g.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Name, "args": call.args()}})
	}
	candidate := object{"finishReason": g.reason("STOP", "STOP", "MAX_TOKENS", "SAFETY")}
	if g.End == Refusal {
		candidate["finishMessage"] = RefusalMessage
	}
	var chunks []object
	for _, source := range g.Sources {
		chunks = append(chunks, object{"web": object{"uri": source.URL, "title": source.Title}})
		candidate["groundingMetadata"] = object{"groundingChunks": chunks}
	}
	return with(g.partial(candidate, parts...), object{"usageMetadata": object{
		"promptTokenCount": g.Usage.Input, "cachedContentTokenCount": g.Usage.Cached,
		"candidatesTokenCount": g.Usage.Output - g.Usage.Reasoning, "thoughtsTokenCount": g.Usage.Reasoning,
		"totalTokenCount": g.Usage.Input + g.Usage.Output,
	}})
}
