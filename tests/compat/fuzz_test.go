package compat

import (
	"encoding/json"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"claude-council/helper/council"
	"claude-council/tests/sandbox"
)

// places lists a way to replace each value in a JSON document.
func places(value any) (all []func(any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			all = append(append(all, func(v any) { value[name] = v }), places(value[name])...)
		}
	case []any:
		for i := range value {
			all = append(append(all, func(v any) { value[i] = v }), places(value[i])...)
		}
	}
	return all
}

// A host can edit a run. Whatever it leaves is shown and continued, or refused, and never crashes the helper.
func FuzzEditedRun(f *testing.F) {
	paths := fixtures(f, "*.*")
	damage := []any{nil, "", "x", "../x", -1, 0, 1 << 40, true, []any{}, []any{nil}, map[string]any{}}
	for i := range paths {
		f.Add(uint(i), uint(37*i), uint(i), "")
	}
	w := newWorld(f)
	c := w.open()
	f.Fuzz(func(t *testing.T, fixture, place, kind uint, words string) {
		w.t, w.World = t, &sandbox.World{Project: t.TempDir()}
		dir := w.unpackRun(paths[fixture%uint(len(paths))])
		stored := sandbox.Decode[any](t, w.files(dir)["run.json"])
		all, values := places(stored), append(slices.Clip(damage), words)
		all[place%uint(len(all))](values[kind%uint(len(values))])
		edited, _ := json.Marshal(stored)
		w.put(filepath.Join(dir, "run.json"), edited)

		show := func(run *council.Run, _ error) {
			if run == nil {
				return
			}
			for _, format := range []string{"brief", "markdown", "json", "toon", "html", "sarif", "github", "codequality", "rounds"} {
				_ = c.Render(io.Discard, run, format)
			}
		}
		show(c.Result(t.Context(), dir))
		show(c.Next(t.Context(), dir, council.NextOptions{}))
	})
}
