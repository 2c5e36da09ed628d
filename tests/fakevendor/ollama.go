package fakevendor

// ollama speaks Ollama's /api/chat, which has no sources and no refusals.
type ollama struct{ *response }

func (o ollama) stream() {
	line := func(body object) { o.write(encode(body) + "\n") }
	for piece := range o.pieces(o.Reasoning) {
		line(o.partial(object{"content": "", "thinking": piece}))
	}
	for piece := range o.pieces(o.Text) {
		line(o.partial(object{"content": piece}))
	}
	switch {
	case o.broken():
	case o.End == ErrorEvent:
		line(o.overload())
	default:
		line(o.last(""))
	}
}

func (o ollama) whole() object { return o.last(o.Text) }

func (ollama) failure(_ int, message string) object { return object{"error": message} }

func (o ollama) partial(message object) object {
	return object{"model": o.Model, "created_at": "2026-01-01T00:00:00Z", "message": with(message, object{"role": "assistant"}), "done": false}
}

func (o ollama) last(text string) object {
	message := object{"content": text}
	for _, call := range o.Calls {
		message["tool_calls"] = append(list(message, "tool_calls"), object{"function": object{"name": call.Name, "arguments": call.args()}})
	}
	return with(o.partial(message), object{
		"done": true, "done_reason": o.reason("stop", "stop", "length", "stop"),
		"prompt_eval_count": o.Usage.Input, "prompt_eval_cached_count": o.Usage.Cached, "eval_count": o.Usage.Output,
	})
}
