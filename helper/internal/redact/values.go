package redact

import (
	"slices"
	"strings"
	"unicode"

	"claude-council/helper/internal/text"
)

const (
	// minSecretBytes keeps a short value, which could be an everyday word or number, from being taken for a secret.
	minSecretBytes = 8
	// maxTestedBytes is how much of a value decides whether it is a secret. The bound keeps the time linear.
	maxTestedBytes = 160
)

var (
	// placeholderText is in a value that stands for a secret, wherever in the value it comes.
	placeholderText = text.Pattern(`(?i)^(?:pass(?:word|wd)?|pwd|secret)$|\$\{|\$\(\w+[ )]|\{\{|#\{|://|your[_-]|example|placeholder|change[_-]?me|` +
		`\bnot[_-](?:needed|required|set|used)|redacted|x{6}|\*{3}|\.{3}`)
	identifier  = text.Pattern(`^_*[A-Za-z][a-z]*(?:_*[A-Z]?[a-z]{2,}|_*[A-Z]{2,})*_*(?:\d{1,3}(?:_*[A-Z]?[a-z]{2,}|_*[A-Z]{2,})*)?$`)
	hexadecimal = text.Pattern(`^(?:0x)?[0-9A-Fa-f-]+$`)
)

// isPlaceholder is true for a value that stands for a secret: a variable, a template, a path or a hint to the reader.
func isPlaceholder(s string) bool {
	// A generated password may open like a variable or a path.
	opensLikeOne := strings.IndexAny(s, "$<{%/") == 0 && (len(s) < 12 || randomness(s) < 0.5)
	return opensLikeOne || placeholderText().MatchString(s)
}

// isIdentifier is true for words with at most one number among them. A number at
// the end is a password's habit, unless it is a size, as in keySHA256.
func isIdentifier(s string) bool {
	number := s[len(strings.TrimRight(s, "0123456789")):]
	return identifier().MatchString(s) && (len(number) < 2 || slices.Contains([]string{"16", "32", "64", "128", "256", "512"}, number))
}

// hasMixedCharacters is true for a value that mixes letters and digits, or is long and mixes cases with no pattern of words.
func hasMixedCharacters(s string) bool {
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
	return (digits > 0 && upper+lower > 0 || len(s) >= 24 && min(upper, lower) > len(s)/4) && !isPlaceholder(s)
}

// isPasswordLike is true for a generated value, and for one that a person made of words and digits.
func isPasswordLike(s string) bool { return isRandom(s) || hasMixedCharacters(s) && !isIdentifier(s) }

// isRandom is true for a value that was generated, and not made of words.
func isRandom(s string) bool {
	if !strings.ContainsFunc(s, unicode.IsLetter) {
		return false
	}
	// A short value can look odd by chance, so it has to look odder.
	least := 0.3
	switch {
	case len(s) < 12:
		least = 0.4
	case len(s) >= 16 && !strings.ContainsAny(s, "_-./:"):
		least = 0.25
	}
	return randomness(s) >= least || len(s) >= 16 && strings.ContainsAny(s, "0123456789") && hexadecimal().MatchString(s)
}

// followers holds, for each letter from a to z, the letters that usually come after it in English and in identifiers.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aceijlorsuy", "acehiklmorstuy", "abdeilnorstuy", "abcdefgiklmnopqrstvwxy", "adefilorstu", "aehilnorsu",
	"aeiortu", "abcdefglmnoprstvxz", "eos", "aeils", "adefilnopstuvy", "abdeilmopstu", "acdefgiklnopstuvy", "abcdfgiklmnoprstuvw",
	"adehiloprstuy", "u", "acdefgiklmnoprstuvwy", "acefghiklmnoprstuwy", "acdefhilmnoprstuwy", "abcdefgilmnprst", "aeio", "aehinors",
	"ceipt", "eimnpst", "ei",
}

// randomness is the share of neighbouring bytes that would be unusual in words, names or paths.
// It is about 0.7 for random letters and digits, 0.5 for hexadecimal, and under 0.2 for most identifiers.
func randomness(s string) float64 {
	odd := 0
	for i := 1; i < len(s); i++ {
		if isOddPair(s[i-1], s[i], s[i+1:]) {
			odd++
		}
	}
	return float64(odd) / float64(max(1, len(s)-1))
}

func isOddPair(a, b byte, rest string) bool {
	switch {
	case a >= 0x80 || b >= 0x80 || isSeparator(a) || isSeparator(b):
		return false
	case isLower(a) && isUpper(b):
		opensWord := len(rest) >= 2 && isLower(rest[0]) && isLower(rest[1]) && isUsualPair(b, rest[0]) && isUsualPair(rest[0], rest[1])
		return !opensWord
	case isUpper(a) && isUpper(b) && rest != "" && isLower(rest[0]):
		return len(rest) < 3 || !isLower(rest[1]) || !isLower(rest[2]) || !isUsualPair(b, rest[0])
	case isLetter(a) && isLetter(b):
		return !isUsualPair(a, b)
	default:
		return a != b && (!isDigit(a) || !isDigit(b))
	}
}

func isUsualPair(a, b byte) bool { return strings.IndexByte(followers[a|0x20-'a'], b|0x20) >= 0 }

func isSeparator(b byte) bool {
	return b == '_' || b == '-' || b == '.' || b == '/' || b == ':' || b == '='
}
func isLower(b byte) bool    { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool    { return 'A' <= b && b <= 'Z' }
func isLetter(b byte) bool   { return isLower(b) || isUpper(b) }
func isDigit(b byte) bool    { return '0' <= b && b <= '9' }
func isWordByte(b byte) bool { return isLetter(b) || isDigit(b) || b == '_' }

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
