package codebase

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

var (
	weOrOur     = text.Pattern(`(?i)\b(?:we|our)\b`)
	sentenceEnd = text.Pattern(`[.?!]\s`)
	// startsAfresh is said of work for which today's dependencies do not matter.
	startsAfresh = text.Pattern(`\b(?:an?|our) (?:new|next|future) (?:` + wholeProject + `|app|application|service|product)\b`)
	packageName  = text.Pattern(`\w+(?:[.-]\w+)*`)

	manifestFile = text.Pattern(`^(?:go\.mod|(?:package|composer)\.json|(?:pyproject|Cargo)\.toml|setup\.py|requirements[\w-]*\.txt|Gemfile)$`)
	// goRequirement leaves out those marked "// indirect".
	goRequirement = text.Pattern(`(?m)^(?:require)?[ \t]+\S*?([\w.-]+)(?:/v\d+)? v\S+\s*$`)
	gemName       = text.Pattern(`(?m)^\s*gem +["']([\w.-]+)`)
	firstOnLine   = text.Pattern(`(?m)^(\w[\w.-]*)`)
	tomlTable     = text.Pattern(`(?m)^\[[\w.-]*dependencies\].*((?:\n(?:[^\[\n].*)?)*)`)
	pythonList    = text.Pattern(`\b(?:dependencies|install_requires)\s*=\s*\[((?:"[^"]*"|'[^']*'|#.*|[^\]"'#])*)\]`)
	pythonItem    = text.Pattern(`#.*|"([\w.-]+)[^"]*"|'([\w.-]+)[^']*'`)
)

// SaysWe reports whether a question speaks of "we" or "our".
func SaysWe(question string) bool { return weOrOur().MatchString(newWording(question).lower) }

// namesOurDependency recognises "Should we move from urwid to textual?" in a project that depends on either.
func (v *View) namesOurDependency(ctx context.Context, w wording) (bool, error) {
	sentences := slice.Filter(sentenceEnd().Split(w.lower, -1), func(s string) bool { return weOrOur().MatchString(s) && !startsAfresh().MatchString(s) })
	if len(sentences) == 0 {
		return false, nil
	}
	manifests, err := v.Raw(ctx, manifestFile().MatchString)
	declared := map[string]bool{}
	for name, content := range manifests {
		for _, dependency := range dependencies(name, strings.ToLower(content)) {
			declared[dependency] = true
		}
	}
	return slices.ContainsFunc(packageName().FindAllString(strings.Join(sentences, " "), -1), func(word string) bool {
		// Some packages are named with a word that any question may have.
		return declared[word] && len(word) > 2 && (technologies[word] || !usualNames[word] && !commonWords[word] && !everydayWords[word])
	}), err
}

// dependencies lists the packages that a manifest declares.
func dependencies(name, content string) (names []string) {
	switch path.Ext(name) {
	case ".mod":
		return submatches(goRequirement(), content)
	case ".txt":
		return submatches(firstOnLine(), content)
	case ".json":
		var manifest struct{ Dependencies, DevDependencies, Require map[string]any }
		_ = json.Unmarshal([]byte(content), &manifest) // a broken one declares nothing
		for _, section := range []map[string]any{manifest.Dependencies, manifest.DevDependencies, manifest.Require} {
			for full := range maps.Keys(section) {
				// Of "@angular/core", people say the owner.
				owner, _, _ := strings.Cut(strings.TrimPrefix(full, "@"), "/")
				names = append(names, owner)
			}
		}
	case ".toml", ".py":
		for _, table := range submatches(tomlTable(), content) {
			names = append(names, submatches(firstOnLine(), table)...)
		}
		for _, list := range submatches(pythonList(), content) {
			names = append(names, submatches(pythonItem(), list)...)
		}
	default:
		return submatches(gemName(), content)
	}
	return names
}

// submatches lists what the groups of a pattern capture.
func submatches(pattern *regexp.Regexp, s string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(s, -1) {
		found = append(found, slice.NonEmpty(match[1:]...)...)
	}
	return found
}
