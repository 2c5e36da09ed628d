package codebase

import "testing"

func TestWeBesideADependencyIsAboutTheProject(t *testing.T) {
	for name, manifest := range map[string]string{
		"go.mod":               "module example.com/shop\n\nrequire (\n\texample.com/x/urwid/v2 v2.0.0\n\texample.com/kafka v1.0.0 // indirect\n\texample.com/x/time v1.0.0\n)\n",
		"package.json":         `{"keywords": ["kafka"], "devDependencies": {"@urwid/core": "1", "time": "1"}}`,
		"composer.json":        `{"description": "kafka", "require": {"urwid/urwid": "1"}}`,
		"Cargo.toml":           "[dependencies]\ntime = \"1\"\n\nurwid = { version = \"1\", features = [\"kafka\"] }\n[features]\nkafka = []\n",
		"pyproject.toml":       "[project]\nkeywords = [\"kafka\"]\ndependencies = [\n  \"lxml[html]\", # isn't \"kafka\"\n  \"Urwid>=2\",\n]\n",
		"setup.py":             "setup(\n    install_requires=['urwid~=2.1'],\n    keywords=['kafka'],\n)\n",
		"requirements-dev.txt": "# kafka\nurwid==2.1\n",
		"Gemfile":              "# gem 'kafka'\ngem 'urwid', '~> 2'\n",
	} {
		view := folderView(t, map[string]string{name: manifest})
		for question, want := range map[string]bool{
			"Should we move from urwid to textual?":      true,
			"Is our use of Urwid worth keeping?":         true,
			"Is urwid or textual simpler?":               false,
			"We are hiring. Is urwid hard to learn?":     false,
			"Should we pick urwid for a new project?":    false,
			"Should we move to Kafka?":                   false,
			"Should we spend more time with our mentor?": false,
		} {
			if got, err := view.IsAbout(t.Context(), Question{Text: question}); got != want || err != nil {
				t.Errorf("%s, %q: got %v, %v", name, question, got, err)
			}
		}
	}
}
