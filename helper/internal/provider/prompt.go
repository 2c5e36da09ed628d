package provider

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"claude-council/helper/internal/slice"
)

// Prompt is ordered from what many calls share to what only this one has, so
// that vendors' prefix caches hit.
type Prompt struct {
	System string
	// Context is the material and the question, alike in all of a run's calls.
	Context string
	// Task is what this seat is to do in this round.
	Task string
}

// User is the prompt's user message.
func (p Prompt) User() string { return Prompt{Context: p.Context, Task: p.Task}.Whole() }

// Whole is the prompt as one text, for a provider with no system role.
func (p Prompt) Whole() string { return strings.Join(p.Pieces(), "") }

// Pieces is Whole before it is joined, so that a large context is not copied for every seat.
func (p Prompt) Pieces() (pieces []string) {
	for _, part := range slice.NonEmpty(p.System, p.Context, p.Task) {
		pieces = append(pieces, "\n\n", part)
	}
	return pieces[min(1, len(pieces)):]
}

// Size is the length of the prompt's parts, in bytes.
func (p Prompt) Size() int { return len(p.System) + len(p.Context) + len(p.Task) }

// BytesPerToken is usual for English and for source code.
const BytesPerToken = 4

// ImageTokens is above what any vendor counts for one picture.
const ImageTokens = 8000

// framingTokens covers the roles and separators that a vendor puts around a prompt.
const framingTokens = 30

// MostTokens is a high estimate of the prompt's length, for any vendor's tokenizer.
func (p Prompt) MostTokens() int {
	return framingTokens + highTokenEstimate(p.System) + highTokenEstimate(p.Context) + highTokenEstimate(p.Task)
}

// highTokenEstimate weighs each character by its kind, because a word is often one token while
// digits, punctuation, random letters and rare scripts take a token or more for each character.
func highTokenEstimate(text string) int {
	const longWord, manyConsonants = 12, 3
	var (
		tokens              float64
		previous            rune
		letters, consonants int // in a row
	)
	for _, r := range text {
		isLetter, isDigit := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z', '0' <= r && r <= '9'
		letters, consonants = letters+1, consonants+1
		if !isLetter {
			letters = 0
		} else if r <= 'Z' && previous >= 'a' {
			letters = 1 // camelCase
		}
		if !isLetter || isVowel(r) {
			consonants = 0
		}
		switch {
		case 'А' <= r && r <= 'я':
			tokens += 0.6
		case r >= utf8.RuneSelf && unicode.Is(unicode.Han, r):
			tokens += 1.5
		case r >= utf8.RuneSelf:
			tokens += float64(utf8.RuneLen(r) - 1)
		case letters > longWord || letters > 1 && consonants >= manyConsonants:
			tokens++
		case letters > 1 || r == previous && !isDigit:
			tokens += 0.25
		case previous == ' ' && !isDigit:
			// A space and what follows it make one token.
		default:
			tokens++
		}
		previous = r
	}
	return int(math.Ceil(tokens))
}

func isVowel(r rune) bool {
	switch r {
	case 'a', 'e', 'i', 'o', 'u', 'y', 'A', 'E', 'I', 'O', 'U', 'Y':
		return true
	default:
		return false
	}
}
