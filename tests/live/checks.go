package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The checks are of the wire and not of a model's judgement, so any model that follows a plain instruction passes.
var checks = []struct {
	name string
	run  func(*trial, context.Context) error
}{
	{"answers", (*trial).plainAnswer},
	{"reads all of the material", (*trial).wholeMaterial},
	{"sees an image", (*trial).image},
	{"ends a review readably", (*trial).review},
	{"gives structured replies", (*trial).decision},
	{"output cap is recognised", (*trial).outputCap},
	{"wrong key is recognised", (*trial).wrongKey},
	{"unknown model is recognised", (*trial).unknownModel},
}

const notAnAPI = skip("it is not an API that counts tokens")

func (t *trial) ask(ctx context.Context, seat string, variables []string, args ...string) (run, error) {
	return t.council(ctx, seat, variables, append([]string{"ask", "--chair=none", "--debate=false"}, args...)...)
}

func (t *trial) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(t.project, name), content, 0o600)
}

// codeWord cannot be guessed, or remembered from an earlier run.
func codeWord() string { return fmt.Sprint("heron", 10000+rand.N(90000)) }

func says(c call, words ...string) error {
	for _, word := range words {
		if c.Status != "ok" || !strings.Contains(strings.ToLower(c.Text), word) {
			return fmt.Errorf("the answer should have %q, but %v", word, c)
		}
	}
	return nil
}

func (t *trial) plainAnswer(ctx context.Context) error {
	word := codeWord()
	r, err := t.ask(ctx, t.seat, nil, `Repeat exactly this, and nothing else: "`+word+` café"`)
	if err != nil {
		return err
	}
	c := r.Calls[0]
	t.answers, t.isAPI = c.Status == "ok", c.Usage.OutputTokens > 0 && r.Seats[0].Billing != "subscription"
	if c.Fallback != nil {
		return fmt.Errorf("%s did not answer: %s", c.Fallback.From, c.Fallback.Reason)
	}
	return says(c, word, "café")
}

// wholeMaterial is longer than the 4,096 tokens at which local servers tend to cut a prompt.
func (t *trial) wholeMaterial(ctx context.Context) error {
	first, last := codeWord(), codeWord()
	log := fmt.Appendf(nil, "The first code word is %s.\n", first)
	for i := range 600 {
		log = fmt.Appendf(log, "Order %d was packed, weighed and shipped.\n", i)
	}
	if err := t.write("orders.log", fmt.Appendf(log, "The last code word is %s.\n", last)); err != nil {
		return err
	}
	r, err := t.ask(ctx, t.seat, nil, "--file=orders.log", "Which two code words does the file give?")
	if err != nil {
		return err
	}
	return says(r.Calls[0], first, last)
}

func (t *trial) image(ctx context.Context) error {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewPaletted(image.Rect(0, 0, 256, 256), color.Palette{color.RGBA{R: 255, G: 255, A: 255}})); err != nil {
		return err
	}
	if err := t.write("picture.png", picture.Bytes()); err != nil {
		return err
	}
	r, err := t.ask(ctx, t.seat, nil, "--image=picture.png", "Which colour fills the picture? Answer with one English word.")
	switch {
	case err != nil:
		return err
	case r.Calls[0].Status == "ok" && r.Calls[0].WithoutImage:
		return skip("it takes none, and its answer is marked so")
	}
	return says(r.Calls[0], "yellow")
}

func (t *trial) review(ctx context.Context) error {
	if err := t.write("mean.py", []byte("def mean(values):\n    return sum(values) / (len(values) - 1)\n")); err != nil {
		return err
	}
	r, err := t.council(ctx, t.seat, nil, "review", "--file=mean.py", "--chair=none")
	if err == nil && (len(r.Result.Judges) == 0 || r.Result.Judges[0].Status != "ok") {
		return fmt.Errorf("the footer could not be read: %v", r.Calls[len(r.Calls)-1])
	}
	return err
}

func (t *trial) decision(ctx context.Context) error {
	r, err := t.council(ctx, strings.Join(slices.Repeat([]string{t.seat}, 3), ","), nil,
		"decide", "--depth=quick", "--debate=never", "--context=minimal", "--artifacts=markdown", "--verbosity=brief",
		"Should a team of three keep its one service in a single repository?")
	if err != nil || r.Status == "completed" {
		return err
	}
	last := r.Calls[len(r.Calls)-1]
	if i := slices.IndexFunc(r.Calls, func(c call) bool { return c.Status != "ok" }); i >= 0 {
		last = r.Calls[i]
	}
	return fmt.Errorf("the decision is %s; in the round %s, %v", r.Status, last.Round, last)
}

func (t *trial) outputCap(ctx context.Context) error {
	if !t.isAPI {
		return notAnAPI
	}
	// Some vendors take no lower cap.
	r, err := t.ask(ctx, t.seat, t.variable("MAX_TOKENS", "16"), "Write out the numbers from one to fifty in words.")
	if err == nil && r.Calls[0].Status != "cut" && r.Calls[0].Error.Kind != "empty" {
		return fmt.Errorf("the answer should be cut or empty, but %v", r.Calls[0])
	}
	return err
}

func (t *trial) wrongKey(ctx context.Context) error {
	return t.refusal(ctx, t.seat, t.variable("API_KEY", "not-a-key-of-anyone"), "auth", "it takes any key")
}

func (t *trial) unknownModel(ctx context.Context) error {
	return t.refusal(ctx, t.provider()+":no-such-model", nil, "model", "it answers under any model's name")
}

// refusal expects a failure of one kind. A local server may have no reason to refuse.
func (t *trial) refusal(ctx context.Context, seat string, variables []string, kind string, lenient skip) error {
	if !t.isAPI {
		return notAnAPI
	}
	r, err := t.ask(ctx, seat, variables, "Reply with the word OK.")
	switch {
	case err != nil || r.Calls[0].Error.Kind == kind:
		return err
	case r.Calls[0].Status == "ok":
		return lenient
	}
	return fmt.Errorf("the failure should be of the kind %s, but %v", kind, r.Calls[0])
}
