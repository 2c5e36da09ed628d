package protocol

import (
	"testing"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
)

func TestDomainAndEffortAreInferred(t *testing.T) {
	for _, c := range []struct {
		question, domain string
		effort           request.Effort
	}{
		{"Kafka, NATS or Pulsar?", "architecture", request.Full},
		{"Why do these functions leak?", "code", request.Full},
		{"Write an email about the API", "writing", request.Full},
		{"Write the API", "code", request.Full},
		{"Which studies support the four-day week?", "research", request.Full},
		{"Is the latest contest rapid?", "general", request.Full},
		{"What is a monad?", "general", request.Light},
		{"17 * 23 = ?", "general", request.Light},
		{"What's the best database?", "architecture", request.Full},
		{"How do I undo a commit?", "general", request.Light},
		{"What is causing the nightly job to take nine hours since the upgrade last week?", "general", request.Full},
		{"用哪个消息队列？", "general", request.Full},
	} {
		req := request.Request{Question: c.question}
		if domain, effort := inferDomain(req), inferEffort(req); domain != c.domain || effort != c.effort {
			t.Errorf("%q is %s and %s, want %s and %s", c.question, domain, effort, c.domain, c.effort)
		}
	}
	if req := (request.Request{Question: "What is this?", Diff: true}); inferDomain(req) != "code" || inferEffort(req) != request.Full {
		t.Errorf("a diff is %s and %s", inferDomain(req), inferEffort(req))
	}
}

func TestAnAnalysisIsWholeOrUnreadable(t *testing.T) {
	const rest = `"key_recommendations": ["Use BIGINT."], "unique_perspective": "Index size.", "blind_spots": "Merging."}`
	for reply, readable := range map[string]bool{
		`{"quality": "good", "confidence": "high", ` + rest:                                                                      true,
		"Here it is.\n```json\n{\"Quality\": \" Good\", \"confidence\": \"HIGH\", " + rest + "\n```":                             true,
		`{"quality": "superb", "confidence": "high", ` + rest:                                                                    false,
		`{"quality": "good", ` + rest:                                                                                            false,
		`{"quality": "good", "confidence": "high", "key_recommendations": [" "], "unique_perspective": "x", "blind_spots": "y"}`: false,
		`{"quality": "good", "confidence": "high", "key_recommendations": ["z"], "unique_perspective": "x"}`:                     false,
		`{"quality": "good", "confidence": "high"`:                                                                               false,
		"It is a good answer.": false,
	} {
		var call record.Call
		call.Text = reply
		if a, err := readAnalysis(call); (err == nil) != readable || readable && (a.Quality != "good" || a.Confidence != "high") {
			t.Errorf("%q reads as %+v with error %v", reply, a, err)
		}
	}
}
