package findings

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// These bound what one line of a reply can add to a result.
const (
	longestTitle = 600
	longestQuote = 1000
	longestPlace = 1000
	longestFix   = 2000
	mostFixLines = 30
)

// readClaims makes a claim of each BLOCKER and NOTE line, with the QUOTE, FIX, REPLACE and CONFIDENCE that follow it.
// severeNotes counts the NOTE lines that have a blocker's severity.
func readClaims(entries []entry) (claims []record.Claim, severeNotes int) {
	var open *record.Claim
	for i, e := range entries {
		switch {
		case e.label == "blocker" || e.label == "note":
			open = nil
			if claim, ok := readClaim(e); ok {
				claims = append(claims, claim)
				open = &claims[len(claims)-1]
				if e.label == "note" && claim.Severity.IsBlocker() {
					severeNotes++
				}
			}
		case open == nil:
		case e.label == "quote" && open.Quote == "":
			quote, confidence := cutConfidence(readQuote(entries[i:]))
			quote, fix := cutFix(quote)
			open.Quote, open.Fix, open.Confidence = text.Head(stripWrapping(quote), longestQuote), cmp.Or(open.Fix, fix), cmp.Or(confidence, open.Confidence)
		case e.label == "fix" && open.Fix == "":
			open.Fix = readFix(entries[i:])
		case e.label == "replace" && entries[i-1].label != "replace":
			open.Replacement = readReplacement(entries[i:])
		case e.label == "confidence":
			open.Confidence = readConfidence(e.value)
		}
	}
	return claims, severeNotes
}

// emptyValues are the ways in which a judge says that a field has no value.
var emptyValues = []string{"", "none", "n/a", "na", "-", "—", "unknown", "general", "no location"}

var (
	// inlineConfidence, inlineQuote and inlineFix are fields that belong on lines of their own, written on the claim's.
	inlineConfidence = text.Pattern(`(?i)(?:\|[ *_]*confidence[*_ ]*[:=]?[^|]{0,20}|[ ,;]+[(\[*_]*confidence[*_ ]*:[*_ ]*[\d./]+ ?%?[)\]*_. ]*)(\||$)`)
	inlineQuote      = text.Pattern(`(?i)\|[ *_]*quote[*_ ]*:[*_]*`)
	inlineFix        = text.Pattern(`\|[ *_]*(?:FIX|Fix)[*_ ]*:[*_]*`)
	// leadingSeverity is a severity that is set off by something other than a pipe.
	leadingSeverity = text.Pattern(`(?i)^(?:[*_]*[\[(](\w+)[\])][*_:]*|[*_]*(\w+)[*_]*(?::[*_]*|,| [-–—]))( .+)$`)
)

// cutConfidence takes a confidence out of the line of a claim or a quote.
func cutConfidence(line string) (rest string, confidence *int) {
	at := inlineConfidence().FindStringSubmatchIndex(line)
	if at == nil {
		return line, nil
	}
	field := strings.TrimLeftFunc(line[at[0]:at[2]], func(r rune) bool { return r < '0' || r > '9' })
	return line[:at[0]] + line[at[2]:], readConfidence(field)
}

// cutFix takes a fix off the end of the line of a claim or a quote.
func cutFix(line string) (rest, fix string) {
	parts := append(inlineFix().Split(line, 2), "")
	return parts[0], cleanFix(parts[1])
}

// readFix takes the value of a FIX line and the lines that continue it, without their fences.
func readFix(entries []entry) string {
	lines, below := []string{entries[0].value}, entries[1:][:continuation(entries)]
	for _, e := range below {
		lines = append(lines, strings.Repeat(" ", min(e.indent, longestFix))+e.line)
	}
	if len(below) == mostFixLines && !isFence(lines[mostFixLines]) {
		lines = append(lines, "…")
	}
	return cleanFix(strings.Join(slices.DeleteFunc(lines, isFence), "\n"))
}

// readReplacement takes the value of a REPLACE line. It is code that one click applies, so anything but one whole line is dropped.
func readReplacement(entries []entry) string {
	line := stripWrapping(entries[0].value)
	isRepeated := len(entries) > 1 && entries[1].label == "replace"
	if continuation(entries) > 0 || isRepeated || isFence(line) || !saysSomething(line) || len(line) > longestQuote {
		return ""
	}
	return line
}

var fenceLine = text.Pattern("^ *(?:```+|~~~+)[\\w+#-]*$")

func isFence(line string) bool { return fenceLine().MatchString(line) }

// continuation counts the lines that belong to the first entry's value: those right below it, or a code block.
func continuation(entries []entry) (count int) {
	first, below := entries[0].value, entries[1:min(len(entries), 1+mostFixLines)]
	fenced, introduces := isFence(first), first == "" || strings.HasSuffix(first, ":")
	if first != "" && !fenced && !saysSomething(first) {
		return 0
	}
	for i, e := range below {
		_, isKey := keyOf(e.line)
		afterBlank := i > count
		newSentence := strings.HasSuffix(entries[i].line, ".") && e.indent == 0 && strings.IndexFunc(e.line, unicode.IsUpper) == 0
		switch {
		case e.label != "" || isKey:
			return count
		case e.line == "":
			continue
		case isFence(e.line) && fenced:
			return i + 1
		case isFence(e.line):
			if i+1 == len(below) || below[i+1].line == "" {
				return count // it closes the block that the footer stands in
			}
			fenced = true
		case !fenced && (afterBlank && e.indent == 0 && (count > 0 || !introduces) || newSentence):
			return count
		}
		count = i + 1
	}
	return count
}

// cleanFix bounds a fix, and drops one that says nothing.
func cleanFix(fix string) string {
	if fix = strings.TrimSpace(fix); !saysSomething(fix) {
		return ""
	}
	return text.Clip(fix, longestFix)
}

// saysSomething reports whether a value is neither empty nor copied from the prompt's example.
func saysSomething(value string) bool {
	return !slices.Contains(emptyValues, bareWord(value)) && !placeholder().MatchString(value)
}

// readClaim reads "severity | title | location", in any order. The title may hold pipes, and the others may be missing.
func readClaim(e entry) (claim record.Claim, ok bool) {
	var line string
	line, claim.Confidence = cutConfidence(strings.ReplaceAll(stripWrapping(e.value), `\|`, "|"))
	parts := append(inlineQuote().Split(line, 2), "")
	rest, fixBeforeQuote := cutFix(parts[0])
	quote, fixAfterQuote := cutFix(parts[1])
	claim.Quote, claim.Fix = text.Head(stripWrapping(quote), longestQuote), cmp.Or(fixBeforeQuote, fixAfterQuote)
	cells, rated := takeSeverity(&claim, splitCells(rest))
	cells = takePlace(&claim, cells)
	if opening := strings.Fields(cells[0]); !rated && len(opening) > 0 {
		switch first := severities[bareWord(opening[0])]; {
		case len(cells) > 1 && len(opening) <= 2:
			// A severity in the judge's own words, such as "nit" or "critical bug".
			cells, rated, claim.Severity = cells[1:], true, first
		case first == record.SeverityCritical:
			claim.Severity = first
		}
	}
	claim.Title = text.Clip(stripWrapping(strings.Join(cells, "|")), longestTitle)
	// The more severe of the label and the severity counts.
	if e.label == "blocker" && !claim.Severity.IsBlocker() {
		claim.Severity = record.SeverityHigh
	}
	claim.Severity = cmp.Or(claim.Severity, record.SeverityLow)
	isProse := e.label == "note" && !rated && claim.Path == ""
	return claim, !isProse && saysSomething(claim.Title)
}

// splitCells splits at single pipes, and leaves "||" alone.
func splitCells(s string) (cells []string) {
	s = strings.Trim(s, "| ")
	start := 0
	for i := range len(s) {
		if s[i] == '|' && s[i-1] != '|' && s[i+1] != '|' {
			cells, start = append(cells, s[start:i]), i+1
		}
	}
	return append(cells, s[start:])
}

// takeSeverity moves the first cell that is a severity into the claim.
func takeSeverity(claim *record.Claim, cells []string) (rest []string, found bool) {
	if i := slices.IndexFunc(cells, func(cell string) bool { return severityOf(cell) != "" }); i >= 0 && len(cells) > 1 {
		claim.Severity = severityOf(cells[i])
		return slices.Delete(cells, i, i+1), true
	}
	if match := leadingSeverity().FindStringSubmatch(cells[0]); match != nil {
		claim.Severity = severityOf(match[1] + match[2])
		if claim.Severity != "" {
			cells[0] = match[3]
		}
	}
	return cells, claim.Severity != ""
}

var severities = map[string]record.Severity{
	"critical": record.SeverityCritical, "fatal": record.SeverityCritical, "p0": record.SeverityCritical,
	"high": record.SeverityHigh, "blocker": record.SeverityHigh, "blocking": record.SeverityHigh, "severe": record.SeverityHigh, "major": record.SeverityHigh,
	"medium": record.SeverityMedium, "low": record.SeverityLow,
}

// severityCell matches one severity or a range of two, with any markup and a remark in brackets.
var severityCell = text.Pattern(`^[^\pL\pN]*(?:(?:severity|priority|very)[^\pL\pN]+)?(\w+)(?:(?: ?[/-] ?| to )(\w+))??(?:[ -](?:severity|priority|risk))?[^\pL\pN(]*(?:\(.*\)[^\pL\pN]*)?$`)

// severityOf reads a cell that holds nothing but a severity. Of a range, the more severe end counts.
func severityOf(cell string) record.Severity {
	match := severityCell().FindStringSubmatch(strings.ToLower(strings.ReplaceAll(cell, "_", " ")))
	if match == nil {
		return ""
	}
	first, second := severities[match[1]], severities[cmp.Or(match[2], match[1])]
	if first.Rank() < second.Rank() {
		return first // or "", which ranks before all: "non-blocking" is no severity
	}
	return second
}

var (
	placeLabel = text.Pattern(`(?i)^[ *_]*(?:location|file|path)[*_]*:[*_]* `)
	bareNumber = text.Pattern(`^ *\d{1,9}%? *$`)
)

// takePlace moves the location into the claim: the last cell, or else one that is plainly a file and a line.
// At least one cell is left for the title.
func takePlace(claim *record.Claim, cells []string) []string {
	last := len(cells) - 1
	if last > 1 && bareNumber().MatchString(cells[last]) {
		// After a place, a number is its line if it has none, and otherwise the confidence.
		if place, ok := readPlace(cells[last-1]); ok {
			claim.Place = place
			if place.Line == 0 {
				claim.Line, _ = strconv.Atoi(strings.TrimSpace(cells[last]))
			} else {
				claim.Confidence = readConfidence(cells[last])
			}
			return cells[:last-1]
		}
	}
	for i := last; i >= 0 && last > 0; i-- {
		cell := strings.TrimSpace(placeLabel().ReplaceAllString(cells[i], ""))
		place, ok := readPlace(cell)
		isFileAndLine := ok && place.Line > 0 && fileName().MatchString(place.Path) && !strings.Contains(cell, " ")
		if isFileAndLine || ok && i == last {
			claim.Place = place
			return slices.Delete(cells, i, i+1)
		}
		if i == last && slices.Contains(emptyValues, bareWord(cell)) {
			return cells[:last]
		}
	}
	return cells
}

// placeholder matches a title that was copied from the prompt's example.
var placeholder = text.Pattern(`^<[a-z ,]+ [a-z ,]+>(?: \||$)`)

// stripWrapping removes emphasis or a code span that goes round all of s.
func stripWrapping(s string) string {
	s = strings.TrimSpace(s)
	for _, mark := range []string{"```", "``", "`", "**"} {
		inner, opened := strings.CutPrefix(s, mark)
		if inner, closed := strings.CutSuffix(inner, mark); opened && closed && !strings.Contains(inner, mark) {
			return stripWrapping(inner)
		}
	}
	return s
}

// readQuote takes the value of a QUOTE line, or the first line of a code block below it.
func readQuote(entries []entry) string {
	for i, e := range entries[:min(len(entries), 4)] {
		if i > 0 && e.label != "" {
			break
		}
		if quote := stripWrapping(e.value); !strings.HasPrefix(quote, "```") && !strings.HasPrefix(quote, "~~~") && quote != "" {
			if slices.Contains(emptyValues[1:], bareWord(quote)) {
				break
			}
			return quote
		}
	}
	return ""
}

var confidenceNumber = text.Pattern(`^(\d*\.?\d+)(?: ?/ ?(\d+))?`)

// readConfidence reads 90, 90%, 0.9 and 9/10, and nothing else.
func readConfidence(value string) *int {
	match := confidenceNumber().FindStringSubmatch(strings.TrimLeft(value, "*_`\"~ "))
	if match == nil {
		return nil
	}
	n, _ := strconv.ParseFloat(match[1], 64)
	if scale, _ := strconv.ParseFloat(match[2], 64); scale > 0 {
		n *= 100 / scale
	} else if n <= 1 && strings.Contains(match[1], ".") {
		n *= 100
	}
	if n > 100 {
		return nil
	}
	return new(int(math.Round(n)))
}

var (
	linkText = text.Pattern(`^\[(.+)\]\(.*\)$`)
	// located matches path:4, path:4-9, path:4:2, path#L4-L9 and "path, lines 4 to 9", with any remark after them.
	located = text.Pattern(`(?i)^(.+?)(?: ?: ?L?|#L|[,:]? \(?lines? )(\d{1,9})(?::\d+)?(?: ?(?:[-–—]|to|\.\.) ?L?(\d{1,9}))?(?:$|[ ,;:)].*$)`)
	// fileName has a directory or an extension, or is a well-known name that needs neither.
	fileName = text.Pattern(`(?:\S/\S*[^\s/]|\.[a-z][a-z0-9]{0,11}|^[A-Z][a-z]+file)$`)
)

// readPlace parses a location such as a.go:4-9. ok is false for text that is more likely the end of a title.
func readPlace(s string) (place record.Place, ok bool) {
	if len(s) > longestPlace {
		return place, false
	}
	s = linkText().ReplaceAllString(stripWrapping(strings.TrimRight(s, ". ")), "$1")
	s = strings.NewReplacer("`", "", "**", "", `"`, "", `\_`, "_").Replace(s)
	if match := located().FindStringSubmatch(s); match != nil {
		place.Path = strings.TrimSpace(match[1])
		from, _ := strconv.Atoi(match[2])
		to, _ := strconv.Atoi(match[3])
		place.Line = from
		if from > 0 && to > 0 && to != from {
			place.Line, place.EndLine = min(from, to), max(from, to)
		}
		return place, !strings.Contains(place.Path, " ") || fileName().MatchString(place.Path)
	}
	if strings.Contains(s, " ") || !fileName().MatchString(s) || slices.Contains(emptyValues, bareWord(s)) {
		return place, false
	}
	return record.Place{Path: s}, true
}
