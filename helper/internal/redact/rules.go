package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// rule finds one family of secrets within a line.
type rule struct {
	// cues are lower-case. The pattern is compiled and run only for a line that has one.
	cues []string
	// pattern's last group is the secret.
	pattern func() *regexp.Regexp
	// likely, if set, has to agree.
	likely func(secret string) bool
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// secretName ends the name of a variable or field that holds a secret.
const secretName = `(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private|account|signing|encryption)[_-]?key|credentials?)`

var secretNameCues = []string{"pass", "secret", "token", "key", "credential"}

var rules = []rule{{
	// Model vendors. The asterisks cover a half-masked key echoed in an error.
	cues:    []string{"sk-", "xai-", "pplx-", "gsk_", "hf_"},
	pattern: lazy(`\b((?:sk-|xai-|pplx-|gsk_|hf_)[\w*-]{20,})`),
	likely:  func(s string) bool { return strings.Contains(s, "***") || hasLongRun(s) && !isPlaceholder(s) },
}, {
	cues:    []string{"aiza", "ya29.", "akia", "asia"},
	pattern: lazy(`\b(AIza[\w-]{30,}|ya29\.[\w-]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b)`),
}, {
	cues:    []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "pypi-ag"},
	pattern: lazy(`\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,}|glpat-[\w-]{20,}|npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{40,})`),
}, {
	cues:    []string{"xox", "hooks.slack.com", "k_live_", "k_test_", "whsec_", "sg."},
	pattern: lazy(`\b(xox[abeprs]-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}|SG\.[\w-]{22}\.[\w-]{40,})`),
}, {
	cues:    []string{"eyj"},
	pattern: lazy(`\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`),
}, {
	cues:    []string{"://"},
	pattern: lazy(`://[^\s:/@"']*:([^\s/@"']{3,})@`),
	likely:  func(s string) bool { return !isPlaceholder(s) },
}, {
	cues:    []string{"bearer ", "basic "},
	pattern: lazy(`(?i)\b(?:bearer|authorization\W{1,4}basic) ([\w.~+/-]{16,}=*)`),
	likely:  looksRandom,
}, {
	// A quoted value, in code, JSON or YAML.
	cues:    secretNameCues,
	pattern: lazy(`(?i)` + secretName + `["']?\s*(?::=|=>|[:=])\s*["']([^\s"']{8,})["']`),
	likely:  looksRandom,
}, {
	// A bare value that ends there, in a shell, an environment file, YAML or a query.
	cues:    secretNameCues,
	pattern: lazy(`(?i)` + secretName + `(?:=|: +| = )([\w+/@#!%^~-]{8,}=*)(?:[\s&;"']|$)`),
	likely:  func(s string) bool { return looksRandom(s) && (len(s) >= 20 || !isIdentifier(s)) },
}, {
	// An upper-case variable at the start of a line is configuration, never a call or another variable.
	cues:    secretNameCues,
	pattern: lazy(`^[+ -]?\s*(?:export |ENV )?[A-Z0-9_]*(?i:` + secretName + `)=([^\s"'$(]{8,})`),
	likely:  looksRandom,
}}

func (r rule) apply(line string) (clean string, count int) {
	var out strings.Builder
	done := 0
	for _, match := range r.pattern().FindAllStringSubmatchIndex(line, -1) {
		start, end := match[len(match)-2], match[len(match)-1]
		if secret := line[start:end]; !strings.Contains(secret, Mark) && (r.likely == nil || r.likely(secret)) {
			out.WriteString(line[done:start] + Mark)
			done, count = end, count+1
		}
	}
	return out.String() + line[done:], count
}

var (
	placeholder = lazy(`(?i)^(?:pass(?:word|wd)?|pwd|secret)$|^[$<{%/]|\$\{|\{\{|://|your[_-]|example|placeholder|changeme|x{6}|\*{3}|\.{3}`)
	identifier  = lazy(`^[A-Za-z_]+\d{0,3}[A-Za-z_]*$`)
	longRun     = lazy(`[A-Za-z0-9]{16}|\d.*\d.*\d`)
)

func isPlaceholder(s string) bool { return placeholder().MatchString(s) }

func isIdentifier(s string) bool { return identifier().MatchString(s) }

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

var (
	keyHeader = lazy(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----`)
	keyFooter = lazy(`-----END [A-Z ]*PRIVATE KEY`)
	keyBody   = lazy(`[A-Za-z0-9+/][A-Za-z0-9+/=]{15,}`)
)

// privateKey follows a PEM block across lines, whatever quotes, indents or diff signs stand around them.
type privateKey struct {
	// slack is how many lines without key material may still pass before the block counts as over.
	slack   int
	counted bool
}

func (k *privateKey) redact(line string) (clean string, count int) {
	head, body := "", line
	if strings.Contains(line, "PRIVATE KEY") {
		if at := keyHeader().FindStringIndex(line); at != nil {
			head, body = line[:at[1]], line[at[1]:]
			*k = privateKey{slack: 4}
		}
	}
	if k.slack == 0 {
		return line, 0
	}
	if head == "" && strings.HasPrefix(body, "+") {
		head, body = "+", body[1:]
	}
	tail := ""
	if at := keyFooter().FindStringIndex(body); at != nil {
		body, tail, k.slack = body[:at[0]], body[at[0]:], 0
	}
	clean = keyBody().ReplaceAllLiteralString(body, Mark)
	if clean == body {
		k.slack = max(0, k.slack-1)
	} else if !k.counted {
		k.counted, count = true, 1
	}
	return head + clean + tail, count
}
