package findings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// Answer is what a checker says about one claim.
type Answer struct {
	record.Check
	// Same is the number of the finding that it takes for the same problem, or 0.
	Same int
}

// answerWords are the words for each answer. A dismissal has no synonyms, since a wrong guess at one could pass a fault.
var answerWords = map[string]record.CheckAnswer{
	"confirmed": record.CheckConfirmed, "confirm": record.CheckConfirmed, "valid": record.CheckConfirmed, "upheld": record.CheckConfirmed,
	"unsure": record.CheckUnsure, "uncertain": record.CheckUnsure, "unclear": record.CheckUnsure,
	"minor": record.CheckMinor, "refuted": record.CheckRefuted,
}

var (
	// numbered captures the claim's number in a CHECK line, and what follows it.
	numbered = text.Pattern(`(?i)^[#*_\x60\[( ]*(?:claim #?)?(\d{1,4})[*_\x60\]).: ]*(?:[|:—–-]|\b)(.*)$`)
	// answerCell captures a word behind any sign or emphasis, and a reason that a dash, colon or stop sets off from it.
	answerCell = text.Pattern(`^[^\pL\pN~]*(\pL+)(?:[^\pL\pN~?]*$|[*_\x60 ]*(?:[:.—–]|- )[*_ ]*(.*)$)`)
	// sameAs captures the number in "same as 2", any answer before it, as in "confirmed, same as claim 2", and any reason after it.
	sameAs = text.Pattern(`(?i)^[^\pL\pN]*(?:(\pL+)[^\pL\pN]+(?:and )?)??(?:same[ _-]as|duplicate of)[^\pL\pN-]*(?:(?:claim|finding)[^\pL\pN-]*)?(-?\d{1,9})(?:[^\pL\pN]*$|[*_\x60 ]*(?:[:—–]|[.-] ) *(.*)$)`)
)

// checkLine is what one CHECK line says. Its Answer is empty if it has none that can be read.
type checkLine struct {
	record.Check
	number int
	// duplicate is set if it calls the claim a duplicate, and same is the number that it names, if any.
	duplicate bool
	same      int
}

// readCheck reads a CHECK line. Any other line has the number 0.
func readCheck(e entry) (c checkLine) {
	match := numbered().FindStringSubmatch(strings.ReplaceAll(stripWrapping(e.value), `\|`, "|"))
	if e.label != "check" || match == nil {
		return c
	}
	c.number, _ = strconv.Atoi(match[1])
	cell, reason, _ := strings.Cut(match[2], "|")
	var word, remark string
	if m := sameAs().FindStringSubmatch(cell); m != nil {
		word, remark, c.duplicate = m[1], m[3], true
		c.same, _ = strconv.Atoi(m[2])
	} else if m := answerCell().FindStringSubmatch(cell); m != nil {
		word, remark = m[1], m[2]
	}
	if remark != "" && reason != "" {
		remark += "|"
	}
	c.Answer, c.Reason = answerWords[strings.ToLower(word)], text.Clip(stripWrapping(remark+reason), longestTitle)
	if c.Answer.Dismisses() && !c.duplicate {
		c.same, c.duplicate = duplicateIn(c.Reason)
	}
	if c.Answer.Dismisses() && c.duplicate {
		c.Answer = "" // that a fault was raised twice says nothing against it
	}
	return c
}

// ParseChecks reads a checker's answers on the claims numbered 1 to asked. "Same as" may name any finding up to shown.
// The answer at index i is on claim i+1, and is empty if there is none. Two different answers on one claim count as unsure.
// The error is written for the checker, who may be asked again. The answers that could be read come with it.
func ParseChecks(reply, key string, asked, shown int) ([]Answer, error) {
	k := splitAtKey(reply, key)
	if !k.found {
		return nil, errors.New("its reply does not end in the form that was asked for")
	}
	answers := make([]Answer, asked)
	var above []int
	retracted, retractedAbove := map[int]bool{}, 0
	for _, e := range k.footer {
		if c := readCheck(e); c.number >= 1 && c.number <= asked {
			answers[c.number-1].add(c, shown)
			above = append(above, c.number)
		} else if e.label != "check" && len(above) > 0 {
			retracts, concedes := takesBack(e.line)
			switch named := claimsNamed(e.line); {
			case !retracts && !concedes:
			case len(named) > 0:
				for _, number := range named {
					retracted[number] = true
				}
			case retracts:
				retractedAbove = len(above)
			default:
				retracted[above[len(above)-1]] = true
			}
		}
	}
	if !slices.ContainsFunc(answers, func(a Answer) bool { return a.Answer != "" }) {
		return nil, errors.New("its footer has no CHECK line with a claim's number and one of " + answerList)
	}
	var defect error
	for i, number := range above {
		switch a := &answers[number-1]; {
		case a.Answer == "":
			defect = fmt.Errorf("its CHECK line on claim %d has none of %s", number, answerList)
		case a.Answer == record.CheckSame && a.Same == 0:
			a.Check = record.Check{Answer: record.CheckUnsure, Reason: "called it the same as another finding, but named none"}
		case !a.Answer.Dismisses():
		case retracted[number] || i < retractedAbove:
			a.Check = record.Check{Answer: record.CheckUnsure, Reason: "dismissed it, and then took that back"}
		case !saysSomething(a.Reason):
			defect = fmt.Errorf("its CHECK line on claim %d gives no reason", number)
			a.Check = record.Check{Answer: record.CheckUnsure, Reason: "dismissed it without a reason"}
		}
	}
	return answers, defect
}

const answerList = "confirmed, minor, refuted, unsure, same as N"

// add takes in one of a checker's lines on the claim. A dismissal counts only if its reason bears it out.
func (a *Answer) add(c checkLine, shown int) {
	if c.same >= 1 && c.same <= shown && c.same != c.number {
		a.Same = c.same
	}
	if c.Answer == record.CheckRefuted && failsToRefute(c.Reason) || c.Answer == record.CheckMinor && failsToExcuse(c.Reason) {
		c.Answer = record.CheckUnsure
	}
	switch {
	case c.Answer == "" && c.duplicate && a.Answer == "":
		a.Check = record.Check{Answer: record.CheckSame, Reason: c.Reason}
	case c.Answer == "":
	case a.Answer != "" && a.Answer != record.CheckSame && a.Answer != c.Answer:
		a.Check = contradictoryCheck
	default:
		a.Check = c.Check
	}
}

var contradictoryCheck = record.Check{Answer: record.CheckUnsure, Reason: "gave answers that differ"}

// KeepConfirmations adds to a checker's last answers what it confirmed in earlier replies. Only a later answer takes
// that back, and a dismissal then counts as unsure.
func KeepConfirmations(last []Answer, earlier []string, key string, asked, shown int) []Answer {
	for _, reply := range earlier {
		answers, _ := ParseChecks(reply, key, asked, shown)
		for i, a := range answers {
			if a.Answer != record.CheckConfirmed {
				continue
			}
			if len(last) == 0 {
				last = make([]Answer, asked)
			}
			if last[i].Answer.Dismisses() {
				last[i].Check = contradictoryCheck
			} else if last[i].Answer == "" || last[i].Answer == record.CheckSame {
				last[i].Check = a.Check
			}
		}
	}
	return last
}

// upholdsClaim matches a line that gives a numbered claim an answer that does not dismiss it, in a footer or in prose.
var upholdsClaim = text.Pattern(`(?i)^[^\pL\pN]*(?:check|claim)[^\pL\pN]*(\d{1,4})[^\pL\pN]+(?:is )?(?:confirmed|upheld|unsure|part(?:ly|ially)|not refuted)\b`)

// DoubtDismissals changes to unsure each answer of refuted or minor that the checker contradicts anywhere in its reply.
// If it upholds a claim that it was not given, its numbers cannot be trusted, and no such answer counts.
func DoubtDismissals(checks []Answer, reply string) {
	if len(checks) == 0 {
		return
	}
	doubted, misnumbered := map[int]bool{}, false
	for _, line := range replyLines(reply) {
		if match := upholdsClaim().FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[1])
			doubted[number], misnumbered = true, misnumbered || number < 1 || number > len(checks)
		} else if c := readCheck(readEntry(line)); c.Answer == record.CheckConfirmed {
			doubted[c.number], misnumbered = true, misnumbered || c.number < 1 || c.number > len(checks)
		}
	}
	for i, check := range checks {
		if check.Answer.Dismisses() && (doubted[i+1] || misnumbered) {
			checks[i].Check = contradictoryCheck
		}
	}
}

// SeemsToConfirm reports, for each of the asked claims, whether a checker's reply confirms it in words that do not count
// as its answer: they were cut off, cannot be read, or stand beside another answer.
func SeemsToConfirm(answers []Answer, asked int, reply string) []bool {
	inCheckLine, inProse, unnumbered := map[int]bool{}, map[int]bool{}, false
	for _, line := range replyLines(searchedPart(reply)) {
		c := readCheck(readEntry(line))
		if c.Answer == record.CheckConfirmed {
			inCheckLine[c.number] = true
		} else if c.Answer == "" && confirms(line) {
			named := claimsNamed(line)
			for _, number := range named {
				inProse[number] = true
			}
			unnumbered = unnumbered || len(named) == 0
		}
	}
	seems := make([]bool, asked)
	for i := range seems {
		if i >= len(answers) || answers[i].Answer == "" || answers[i].Answer == record.CheckSame {
			seems[i] = inCheckLine[i+1] || inProse[i+1] || unnumbered && len(answers) == 0
		} else {
			seems[i] = inCheckLine[i+1] && answers[i].Answer != record.CheckConfirmed
		}
	}
	return seems
}

var claimNumber = text.Pattern(`(?i)\b(?:check|claim|finding)[^\pL\pN]{0,6}(\d{1,4})\b`)

// claimsNamed lists the numbers of the claims that a line speaks of.
func claimsNamed(line string) (numbers []int) {
	for _, match := range claimNumber().FindAllStringSubmatch(line, -1) {
		number, _ := strconv.Atoi(match[1])
		numbers = append(numbers, number)
	}
	return numbers
}
