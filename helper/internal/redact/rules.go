package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"claude-council/helper/internal/text"
)

// rule finds one family of secrets within a line.
type rule struct {
	// cues are lower-case, and have three bytes or more. The pattern is compiled and run only for a line that has one.
	cues []string
	// random is set when the secret comes after the cue, and has to look random.
	random bool
	// pattern's last group is the secret.
	pattern func() *regexp.Regexp
	// likely, if set, has to agree.
	likely func(secret string) bool
}

const (
	// start is where a key may begin: at a word, or after an escaped line end in a string.
	start = `(?:\b|\\[nrt])`
	// secretName ends the name of a variable or field that holds a secret.
	secretName = `(?:pass(?:word|wd|phrase)|[_.-](?:pass|pwd)|secret|token|key_base|credentials?|` +
		`(?:api|app|auth|access|secret|private|account|master|signing|encryption|subscription)[_-]?key)`
	quote = `\\?["'` + "`]"
)

var secretNameCues = []string{"pass", "pwd", "secret", "token", "key", "credential"}

var rules = []rule{{
	// Model vendors. The asterisks cover a half-masked key echoed in an error.
	cues:    []string{"sk-", "xai-", "pplx-", "gsk_", "hf_"},
	pattern: text.Pattern(start + `((?:sk-|xai-|pplx-|gsk_|hf_)[\w*-]{20,})`),
	likely:  func(s string) bool { return strings.Contains(s, "***") || hasLongRun(s) && !isPlaceholder(s) },
}, {
	cues:    []string{"aiza", "ya29.", "akia", "asia", "gocspx-"},
	pattern: text.Pattern(start + `(AIza[\w-]{30,}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b)`),
}, {
	cues:    []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "pypi-ag"},
	pattern: text.Pattern(start + `(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,}|glpat-[\w-]{20,}|npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{40,})`),
}, {
	cues:    []string{"xox", "hooks.slack.com", "k_live_", "k_test_", "whsec_", "sg."},
	pattern: text.Pattern(start + `(xox[abeprs]-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}|SG\.[\w-]{22}\.[\w-]{40,})`),
}, {
	cues:    []string{"eyj"},
	pattern: text.Pattern(start + `(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`),
}, {
	// The password of a URL, which may itself hold an @.
	cues:    []string{"://"},
	pattern: text.Pattern(`://[^\s:/@"'\[]*:([^\s/"']{3,})@`),
	likely:  func(s string) bool { return !isPlaceholder(s) && !portAndQuery().MatchString(s) },
}, {
	cues:    []string{"bearer ", "authorization"},
	pattern: text.Pattern(`(?i)\b(?:bearer|authorization\W{1,4}(?:basic|token)) ([\w.~+/-]{16,}=*)`),
	likely:  looksRandom,
}, {
	// A quoted value, in code, JSON or YAML. A type may stand between the name and the sign.
	cues: secretNameCues, random: true,
	pattern: text.Pattern(`(?i)` + secretName + `(?:` + quote + `\]?|:? &?str(?:ing)?)?\s*(?::=|=>|[:=])\s*b?` +
		quote + `([^\s"'\\` + "`" + `]{8,})` + quote),
	likely: looksRandom,
}, {
	// A bare value that ends there, in a shell, an environment file, YAML or a query.
	cues: secretNameCues, random: true,
	pattern: text.Pattern(`(?i)` + secretName + `(?:=|: +| += +)([\w+/@#!%^~-]{8,}=*)(?:[\s&;"']|$)`),
	likely:  func(s string) bool { return looksRandom(s) && !isIdentifier(s) },
}, {
	// An option's value, or an XML element's.
	cues: secretNameCues, random: true,
	pattern: text.Pattern(`(?i)(?:\s--[\w-]*` + secretName + ` +["']?|<[\w.-]*` + secretName + `>)(\w[\w+/@#!%^~=-]{7,})(?:[\s<"']|$)`),
	likely:  looksRandom,
}, {
	// An upper-case variable at the start of a line is configuration, never a call or another variable.
	cues: secretNameCues, random: true,
	pattern: text.Pattern(assignment + `(?i:` + secretName + `)=([^\s"'(\[` + "`" + `]{8,})(?:\s|$)`),
	likely:  looksRandom,
}, {
	// There, a password is one even if it is made of plain words.
	cues:    []string{"passw", "secret"},
	pattern: text.Pattern(assignment + `(?:PASSWORD|PASSWD|SECRET)=["']?([A-Za-z][\w@#!%^&*-]{7,})["']?\s*$`),
	likely:  func(s string) bool { return !isPlaceholder(s) },
}}

// assignment opens a line of a script, a Dockerfile or a diff of one.
const assignment = `^[+ -]?\s*(?:- |export |ENV )?[A-Z0-9_]*`

func (r rule) apply(line string) (clean string, count int) {
	var out strings.Builder
	done := 0
	for _, match := range r.pattern().FindAllStringSubmatchIndex(line, -1) {
		from, to := match[len(match)-2], match[len(match)-1]
		if secret := line[from:to]; !strings.Contains(secret, Mark) && (r.likely == nil || r.likely(secret)) {
			out.WriteString(line[done:from] + Mark)
			done, count = to, count+1
		}
	}
	return out.String() + line[done:], count
}

var (
	placeholder  = text.Pattern(`(?i)^(?:pass(?:word|wd)?|pwd|secret)$|^[$<{%/]|\$\{|\{\{|://|your[_-]|example|placeholder|changeme|x{6}|\*{3}|\.{3}`)
	identifier   = text.Pattern(`^_*[A-Za-z][a-z]*(?:_*[A-Z]?[a-z]{2,}|_*[A-Z]{2,})*_*(?:\d{1,3}(?:_*[A-Z]?[a-z]{2,}|_*[A-Z]{2,})*)?$`)
	portAndQuery = text.Pattern(`^\d+[?#,;)\]]`)
	longRun      = text.Pattern(`[A-Za-z0-9]{16}|\d.*\d.*\d`)
)

func isPlaceholder(s string) bool { return placeholder().MatchString(s) }

// isIdentifier holds for words with at most one number among them. A number at
// the end is a password's habit, unless it is a size, as in keySHA256.
func isIdentifier(s string) bool {
	number := s[len(strings.TrimRight(s, "0123456789")):]
	return identifier().MatchString(s) && (len(number) < 2 || slices.Contains([]string{"16", "32", "64", "128", "256", "512"}, number))
}

// hasLongRun tells a key from a hyphenated name that merely starts like one.
func hasLongRun(s string) bool { return longRun().MatchString(s) }

// looksRandom holds for a value that mixes letters and digits, or is long and mixes cases with no pattern of words.
func looksRandom(s string) bool {
	var digits, upper, lower int
	for _, r := range s {
		switch {
		case unicode.IsDigit(r):
			digits++
		case unicode.IsUpper(r):
			upper++
		case unicode.IsLower(r):
			lower++
		}
	}
	return !isPlaceholder(s) && (digits > 0 && upper+lower > 0 || len(s) >= 24 && min(upper, lower) > len(s)/4)
}
