package redact

import (
	"path/filepath"
	"strings"

	"claude-council/helper/internal/text"
)

const (
	// maxWordsBetween a name and its value leaves room for a type and a call: `key: Optional[str] = os.getenv("K", "…")`.
	maxWordsBetween = 6
	// maxLinesBetween leaves room for other fields, and for a diff's old line.
	maxLinesBetween = 4
)

var (
	// valueFields hold the value of a name that was given in an earlier field, as in Kubernetes and Terraform.
	valueFields = wordSet("value val default defaultvalue default_value fallback stringvalue parametervalue str string")
	// nameFields begin the next such entry.
	nameFields = wordSet("name key variable parameterkey")
	// linkingWords lead to a value in prose and in SQL.
	linkingWords = wordSet("is was to by as string value")
)

// pendingName is a secret's name whose value may be still to come. The same rule serves every language: the value
// is the first one after the name that looks like a secret, unless the statement ends or another field begins first.
type pendingName struct {
	level secrecy
	// upperCase is set for a name such as DB_PASSWORD, which is that of a setting or a constant.
	upperCase bool
	// isOption is set where a space alone gives the value: after --password, or a Dockerfile's ENV.
	isOption bool
	// wordsLeft is zero while only one of the valueFields can lead to the value.
	wordsLeft, linesLeft int
	// adjacent is set while nothing but punctuation has followed the name on its line.
	adjacent bool
	// afterLink is set if the last word was the name, or one that leads to a value, such as "is".
	afterLink bool
	// afterFor is set in "Password for admin:", where the next word opens no field.
	afterFor bool
	// inList is set between the brackets that follow the name, where each entry is a value.
	inList bool
}

// scan adds the values in one line, and remembers a name whose value may be on a later one.
func (p *pendingName) scan(spans []span, line string) []span {
	p.linesLeft--
	if p.linesLeft < 0 || strings.HasPrefix(line, "@@") {
		*p = pendingName{}
	}
	p.adjacent = false
	carried, named := *p, false
	gapFrom, hadComma := 0, false
	for at := 0; at < len(line); {
		if p.wordsLeft > 0 && opensValue(line, at) {
			if end := p.valueEnd(line, at, line[gapFrom:at]); end > at {
				spans = append(spans, span{from: at, to: end})
				p.wordsLeft = 0
				isYAMLEntry := at > 1 && strings.Trim(line[:at], "+ \t\"'") == "-"
				if p.inList || isYAMLEntry {
					p.wordsLeft, p.linesLeft = 1, maxLinesBetween
				}
				at, gapFrom = end, end
				continue
			}
		}
		if !isWordByte(line[at]) {
			hadComma = hadComma || line[at] == ','
			p.inList = line[at] == '[' && p.wordsLeft > 0 || p.inList && line[at] != ']'
			if line[at] == ';' || at-gapFrom > maxTestedBytes {
				p.wordsLeft = 0
			}
			at++
			continue
		}
		end := wordEnd(line, at)
		isName := p.takeWord(line[at:end], line[end:], hadComma)
		if isName {
			named, hadComma = true, false
			p.isOption = strings.HasSuffix(line[:at], "--") || strings.HasSuffix(line[:at], "ENV ")
		}
		at, gapFrom = end, end
	}
	switch {
	case !named && carried.wordsLeft > 0 && (strings.HasPrefix(line, "-") || gapFrom == 0):
		// After a diff's old line comes the new one.
		*p = carried
	case (!p.afterLink || !continuesOnNextLine(line[gapFrom:])) && !endsInOperator(line):
		p.wordsLeft = 0
	}
	return spans
}

// takeWord moves past a word that is no value, and reports whether it is a secret's name.
func (p *pendingName) takeWord(word, rest string, hadComma bool) (isName bool) {
	level := notSecret
	if hints(word)&nameHint != 0 && !isNoise(word) {
		level = secrecyOf(text.Head(word, maxTestedBytes))
	}
	if level == notSecret && p.level == notSecret {
		return false
	}
	lower := strings.ToLower(word)
	isField, spaced := opensField(rest)
	if level == likelySecret && !isField && strings.Contains(word, ".") {
		level = secrecyOf(filepath.Ext(word)) // a member of a package or an object, as token.FLOAT is
	}
	switch {
	case level != notSecret && (level >= p.level || p.wordsLeft == 0 || isField):
		*p = pendingName{
			level: level, upperCase: word == strings.ToUpper(word), wordsLeft: maxWordsBetween, linesLeft: maxLinesBetween, adjacent: true, afterLink: true,
		}
		if lower == "key" && !p.upperCase {
			p.level = bareKey
		}
		return true
	case valueFields[lower] && (isField || strings.HasPrefix(rest, ">")) && p.level != bareKey:
		p.wordsLeft, p.afterLink = maxWordsBetween, true
	case isField && nameFields[lower]:
		*p = pendingName{}
	case isField && p.afterFor:
		p.afterLink = true
	case isField && (hadComma || !spaced), strings.HasSuffix(lower, "hex"):
		// What is decoded from hexadecimal on the spot is a test vector.
		p.wordsLeft = 0
	default:
		// A word before " = " is a type, and the value follows it.
		p.wordsLeft, p.afterLink = max(0, p.wordsLeft-1), linkingWords[lower] || isField || strings.HasPrefix(rest, ":-")
	}
	p.adjacent, p.afterFor = false, lower == "for"
	return false
}

// isNoise reports whether a word is a piece of base64, which may spell a secret's name by chance.
func isNoise(word string) bool {
	return len(word) >= 10 && !strings.ContainsAny(word, "_-.") && word != strings.ToUpper(word) && randomness(word) >= 0.45
}

// wordEnd is the end of a name, which may have dots and hyphens inside it.
func wordEnd(line string, at int) int {
	for at < len(line) && (isWordByte(line[at]) || (line[at] == '.' || line[at] == '-') && at+1 < len(line) && isLetter(line[at+1])) {
		at++
	}
	return at
}

// opensField reports whether the word before rest is given a value, and whether a space comes before the sign.
func opensField(rest string) (isField, spaced bool) {
	sign := strings.TrimLeft(text.Head(rest, 40), `\"' `)
	switch {
	case strings.HasPrefix(sign, "::"), strings.HasPrefix(sign, "=="), strings.HasPrefix(sign, ":-"):
		return false, false
	case strings.HasPrefix(sign, "="):
		return true, rest[0] == ' ' && !strings.HasPrefix(sign, "=>")
	default:
		return strings.HasPrefix(sign, ":"), strings.HasPrefix(rest, " :")
	}
}

// continuesOnNextLine reports whether the punctuation that ends a line leaves the value to come.
func continuesOnNextLine(gap string) bool {
	return !strings.ContainsAny(gap, ";)}].{") && !strings.Contains(gap, "--")
}

func endsInOperator(line string) bool {
	return text.HasAnySuffix(strings.TrimRight(line, " \t"), "||", "??", "?:", " or", "(", "=")
}
