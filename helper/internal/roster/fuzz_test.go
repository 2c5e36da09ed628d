package roster

import (
	"strings"
	"testing"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
)

func FuzzSeat(f *testing.F) {
	for _, spec := range []string{"openai", "Host:claude-opus-5-5@High", "openrouter:a/b:free@2026@low", "codex:-x"} {
		f.Add(spec)
	}
	cfg, err := config.Locate(f.TempDir(), []string{"HOME=" + f.TempDir()})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		seat, err := New(cfg, nil).parseSeat(spec)
		// The provider names files, and the model reaches a CLI's arguments.
		if err != nil && !fault.From(err).Code.IsUsage() || err == nil && (!config.IsIdentifier(seat.Provider) || strings.HasPrefix(seat.Model, "-")) {
			t.Errorf("%q gives %+v, %v", spec, seat, err)
		}
	})
}
