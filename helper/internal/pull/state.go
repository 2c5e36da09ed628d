package pull

import (
	"bytes"
	"compress/zlib"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/memory"
)

// State is what the next review needs to know. It is kept in the summary's marker.
type State struct {
	Format int `json:"format"`
	// Head is the commit that was reviewed.
	Head   string        `json:"head"`
	Memory record.Memory `json:"memory"`
	// Heard names the replies and resolved threads that Memory reflects, so that none of them acts twice.
	Heard []string `json:"heard,omitempty"`
}

const (
	stateFormat = 1
	// maxStateBytes leaves the rest of a comment to the text, and maxJSONBytes bounds what that may unpack to.
	maxStateBytes = 40_000
	maxJSONBytes  = 4 << 20
)

func (s State) hasHeard(key string) bool { return slices.Contains(s.Heard, key) }

func (s State) blocks() bool {
	return slices.ContainsFunc(s.Memory.Findings, func(f record.Remembered) bool { return f.Blocks })
}

// encode packs the state into at most maxStateBytes of base64.
func (s State) encode() string {
	s.Format = stateFormat
	if s.Memory.Baseline != nil {
		// Why a judge failed may name the user's files and servers.
		baseline := *s.Memory.Baseline
		baseline.Judges = slices.Clone(baseline.Judges)
		for i := range baseline.Judges {
			baseline.Judges[i].Reason = ""
		}
		s.Memory.Baseline = &baseline
	}
	packed := pack(s)
	for limit := 8 * maxStateBytes; len(packed) > maxStateBytes && limit > maxStateBytes/2; limit /= 2 {
		s.Memory = memory.Shrink(s.Memory, limit)
		packed = pack(s)
	}
	for len(packed) > maxStateBytes && len(s.Memory.Findings)+len(s.Heard) > 0 {
		// Without a baseline the next review judges everything, so what is forgotten here is not passed.
		kept := slices.SortedStableFunc(slices.Values(s.Memory.Findings), func(a, b record.Remembered) int { return byGravity(a.Finding, b.Finding) })
		s.Memory, s.Heard = record.Memory{Findings: kept[:len(kept)*3/4]}, s.Heard[(len(s.Heard)+3)/4:]
		packed = pack(s)
	}
	return packed
}

func pack(s State) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_ = json.NewEncoder(w).Encode(s) // plain data, into memory
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func decodeState(packed string) (s State, err error) {
	r, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewBufferString(packed)))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(r, maxJSONBytes)).Decode(&s)
	}
	switch {
	case s.Format > stateFormat:
		return State{}, fault.Newer("the council's summary on this pull request", s.Format, stateFormat)
	case err != nil:
		return State{}, fault.New(fault.BadRecord, "the state in the council's summary on this pull request is damaged: %w", err).
			Hint("delete that comment, and the next review judges everything again")
	default:
		return s, nil
	}
}

// digestOf identifies a packed state. That of none is "".
func digestOf(packed string) string {
	if packed == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(packed))
	return hex.EncodeToString(sum[:12])
}
