package fakevendor

import (
	"cmp"
	"net/http"
)

// messages speaks Anthropic's Messages.
type messages struct{ *response }

func (m messages) stream() {
	start := with(m.whole(), object{"content": []object{}, "stop_reason": nil, "stop_details": nil, "usage": m.usage(1)})
	m.event("message_start", object{"message": start})
	for index, block := range m.blocks() {
		m.streamBlock(index, block)
	}
	switch {
	case m.broken():
	case m.End == ErrorEvent:
		m.event("error", m.overload())
	default:
		m.event("message_delta", object{"delta": m.stop(), "usage": m.usage(m.Usage.Output)})
		m.event("message_stop", object{})
	}
}

func (m messages) streamBlock(index int, block object) {
	start := func(empty object) {
		m.event("content_block_start", object{"index": index, "content_block": with(with(object{}, block), empty)})
	}
	delta := func(kind, field string, value any) {
		m.event("content_block_delta", object{"index": index, "delta": object{"type": kind, field: value}})
	}
	switch block["type"] {
	case "thinking":
		start(object{"thinking": ""})
		for piece := range m.pieces(m.Reasoning) {
			delta("thinking_delta", "thinking", piece)
		}
	case "text":
		start(object{"text": "", "citations": nil})
		for piece := range m.pieces(m.Text) {
			delta("text_delta", "text", piece)
		}
		for _, citation := range m.citations() {
			delta("citations_delta", "citation", citation)
		}
	default:
		start(object{"input": object{}})
		delta("input_json_delta", "partial_json", encode(block["input"]))
	}
	if !m.broken() {
		m.event("content_block_stop", object{"index": index})
	}
}

func (m messages) whole() object {
	return with(m.stop(), object{
		"id": m.id("msg", 0), "type": "message", "role": "assistant", "model": m.Model,
		"diagnostics": nil, "content": m.blocks(), "usage": m.usage(m.Usage.Output),
	})
}

func (messages) failure(status int, message string) object {
	kind := map[int]string{
		http.StatusBadRequest:            "invalid_request_error",
		http.StatusUnauthorized:          "authentication_error",
		http.StatusPaymentRequired:       "billing_error",
		http.StatusForbidden:             "permission_error",
		http.StatusNotFound:              "not_found_error",
		http.StatusRequestEntityTooLarge: "request_too_large",
		http.StatusTooManyRequests:       "rate_limit_error",
		http.StatusServiceUnavailable:    "overloaded_error",
	}[status]
	return object{"type": "error", "error": object{"type": cmp.Or(kind, "api_error"), "message": message}, "request_id": "req_1"}
}

func (m messages) blocks() []object {
	blocks := []object{}
	if m.Reasoning != "" {
		blocks = append(blocks, object{"type": "thinking", "thinking": m.Reasoning, "signature": "c2ln"})
	}
	if m.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": m.Text, "citations": m.citations()})
	}
	for i, call := range m.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": m.id("toolu", i), "name": call.Name, "input": call.args(), "caller": object{"type": "direct"}})
	}
	return blocks
}

func (m messages) citations() []object {
	var citations []object
	for _, source := range m.Sources {
		citations = append(citations, object{"type": "web_search_result_location", "url": source.URL, "title": source.Title, "cited_text": "", "encrypted_index": "MQ=="})
	}
	return citations
}

func (m messages) stop() object {
	stop := object{"stop_reason": m.reason("end_turn", "tool_use", "max_tokens", "refusal"), "stop_sequence": nil, "stop_details": nil, "container": nil}
	if m.End == Refusal {
		stop["stop_details"] = object{"type": "refusal", "category": "cyber", "explanation": RefusalMessage}
	}
	return stop
}

func (m messages) usage(output int) object {
	return object{
		"input_tokens": m.Usage.Input - m.Usage.Cached - m.Usage.Written, "cache_read_input_tokens": m.Usage.Cached, "cache_creation_input_tokens": m.Usage.Written,
		"output_tokens": output, "output_tokens_details": object{"thinking_tokens": min(output, m.Usage.Reasoning)},
		"cache_creation": nil, "server_tool_use": nil, "service_tier": "standard", "inference_geo": nil, "speed": nil,
	}
}
