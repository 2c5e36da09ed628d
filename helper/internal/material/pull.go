package material

import "context"

// AddPullText puts what people wrote on a pull request at the head of each part's background. write is given the test of
// whether a file may be spoken of, and the function that redacts a text as the project's files are.
func (p Project) AddPullText(ctx context.Context, m *Material, name string, write func(mayShow func(path string) bool, clean func(string) string) string) error {
	g, err := p.newGuard(ctx, *m)
	if err != nil {
		return err
	}
	scope := p.Scope
	scope.Redactor = g.redactorIn(".")
	content := write(func(path string) bool { return g.whyRefused(ctx, path) == "" }, func(s string) string {
		e := newGatherer(scope, Request{Exclude: p.Exclude})
		_ = e.readExclusions() // newGuard has checked them
		clean, _ := e.sanitize(ctx, attachment{}, withoutTerminalCodes(s))
		return clean
	})
	var excerpts []Excerpt
	for part := range max(1, m.Manifest.Parts) {
		excerpts = append(excerpts, Excerpt{Item: Item{Kind: KindPull, Path: name, Text: content}, Part: part})
	}
	m.SetBackground(append(excerpts, m.Background...))
	return nil
}
