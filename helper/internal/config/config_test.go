package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"claude-council/helper/internal/fault"
)

func settingsOf(t *testing.T, content string) map[string]string {
	t.Helper()
	file, err := parseFile("c.yaml", []byte(content), userFile)
	if err != nil {
		t.Fatalf("%q: %v", content, err)
	}
	settings := map[string]string{}
	for _, s := range file.Settings {
		settings[s.Name] = s.Text
	}
	return settings
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "providers: [a, b]\nno-cache: true\n"
	for _, saved := range []string{
		clean,
		"\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"# mine\n\nProviders :  \n  - a \n  - ' b'\nNO-CACHE: true  ",
		clean + "# a\u00a0note\ncustom-roles: {dba: {prompt: \"Attention\u00a0!\"}}\n",
		"---\nproviders: a,b\nno-cache: true\n---\n",
	} {
		if got := settingsOf(t, saved); !reflect.DeepEqual(got, map[string]string{"providers": "a,b", "no-cache": "true"}) {
			t.Errorf("%q reads as %v", saved, got)
		}
	}
}

func TestAliasesAndMerges(t *testing.T) {
	const content = `chair: &x aa
providers: [*x, bb, ~, 007]
<<: {quiet: true, chair: zz}
endpoints:
  aa: &a {base-url: u, model: *x, max-tokens: 1.0}
  bb: &b {<<: *a, Base-URL: v}
  cc: {<<: [{model: n}, *a]}
  dd: *b
`
	if got, want := settingsOf(t, content), (map[string]string{"chair": "aa", "providers": "aa,bb,007", "quiet": "true"}); !reflect.DeepEqual(got, want) {
		t.Errorf("the settings are %v", got)
	}
	file, _ := parseFile("c.yaml", []byte(content), userFile)
	for name, want := range map[string]string{"aa": "u aa 1.0", "bb": "v aa 1.0", "cc": "u n 1.0", "dd": "v aa 1.0"} {
		fields := file.Endpoints[name]
		if got := fields["base-url"].Text + " " + fields["model"].Text + " " + fields["max-tokens"].Text; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if _, err := CheckProjectFile("c.yaml", []byte("<<: {allow-commands: true}")); err == nil {
		t.Error("a merge gave a project's file a right")
	}
}

func TestDefectsNameTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"quiet: true\n# caf\xe9\n":                   "c.yaml: line 2 is not valid UTF-8",
		"q\x00:\x00 \x001\x00":                       "c.yaml: line 1 is not valid UTF-8 text: it has a NUL byte",
		"quiet: true\n---\n---\nbudget: 1\n":         "c.yaml:3: a second YAML document starts here",
		"exclude:\n  -\u00a0data/\n":                 "c.yaml:2: a no-break space",
		"exclude: data/\u00a0# mine\n":               "c.yaml:1: a no-break space",
		"exclude: [a,\u00a0'b']\n":                   "c.yaml:1: a no-break space",
		"weights:\n\u00a0\u00a0budget: 1\n":          "c.yaml:2: a no-break space",
		"budget:\u00a01\n":                           "c.yaml:1: a no-break space",
		"endpoints: {x: {base_url: u}}\n":            "c.yaml:1: base_url is not a known field",
		"quiet: true\n\nQuiet: false\n":              "c.yaml:3: quiet is set twice",
		"\nproviders:a\n":                            "c.yaml:2: the file must be a mapping",
		"providers:\n\t- a\n":                        "c.yaml: line 2: found character",
		"endpoints:\n  ../x:\n    model: m\n":        "c.yaml:2: ../x is not a usable name",
		"endpoints:\n  x:\n    url: u\n":             "c.yaml:3: url is not a known field",
		"custom-roles:\n  dba:\n    name: The DBA\n": "c.yaml:1: custom-roles gives the role dba no prompt",
		"chair: a: b\n":                              "c.yaml: line 1: mapping values",
		"chair: &c a\n<<: *c\n":                      "c.yaml:2: << must be a mapping",
		"<<: {a: 1, a: 2}\n":                         "c.yaml:1: a is set twice",
		"[a]: 1\n<<: {quiet: true}\n":                "c.yaml:1: a name must be plain text",
		"providers: &p [*p]\n":                       "c.yaml has more than 20000 names and values",
		"endpoints: &e {<<: *e}\n":                   "c.yaml has more than 20000 names and values",
		"allow-commands: perhaps\n":                  "c.yaml:1: allow-commands must be true or false",
	} {
		if _, err := parseFile("c.yaml", []byte(content), userFile); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func FuzzProjectFileGrantsNothing(f *testing.F) {
	f.Add([]byte("a: &x [*x]\nEndpoints: {x: {base-url: u}}\nallow-commands: yes\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := CheckProjectFile("c.yaml", data)
		if file.Endpoints != nil || file.AllowCommands || file.AllowNoRedact {
			t.Errorf("%q granted %+v", data, file)
		}
		if err != nil && fault.From(err).Code != fault.BadConfig {
			t.Errorf("%q: %v", data, err)
		}
	})
}

func TestResolve(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, " spaced"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c := &Config{Dir: dir, Dirs: Dirs{Home: filepath.Join(dir, "home")}}
	for typed, want := range map[string]string{
		"~": "home", "~/a": "home/a", `~\a`: "home/a", "~a": "~a", `.\src\a.go`: "src/a.go", " a.go ": "a.go", " spaced": " spaced",
	} {
		if got := c.Resolve(typed); got != filepath.Join(dir, want) {
			t.Errorf("Resolve(%q) = %s, want %s", typed, got, want)
		}
	}
}
