package decide

import (
	"fmt"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// The sections of an advisor's reply that are not about one of the user's options.
const (
	openingSection  = "opening"
	criteriaSection = "criteria"
	addedSection    = "added option"
)

// mostCriteria bounds the criteria that are taken from an advisor.
const mostCriteria = 8

// cases is an advisor's reply in a decision among options.
type cases struct {
	// sections are keyed by an option's label, or by one of the names above.
	sections map[string]string
	// added is the name of the option that it adds, if any.
	added string
}

var (
	sectionTitle = text.Pattern(`(?i)^(?:\d+\. )?(?:(?:the )?(?:best )?case for |option |response )*(?:([a-z]+\d+)\b|(criteria|added option))\s*(?:[:.)(—–-]\s*(.*))?$`)
	titleLeadIn  = text.Pattern(`(?i)^(?:(?:option )?(?:\d+|[a-z])(?:[.):]| [—–-]) |(?:the )?(?:best )?case for |option:? )*["“]?`)
	titleEnding  = text.Pattern(`^["”.]*(?: \([^)]*\))?(?:(?::| [—–-] )\s*(.*))?$`)
	bulletPoint  = text.Pattern(`(?m)^\s*(?:[-*+•]|\d+[.)]) +(.+)$`)
	greeting     = text.Pattern(`(?i)^\W*(?:(?:sure|ok|okay|certainly|of course)\W*)?(?:here (?:is|are) [^.]*\W*)?$`)
	noAddition   = text.Pattern(`(?i)^\W*(?:none\b|n/a\W*$|nothing\W*$|no\W*$|$)`)
)

// readCases splits a reply at its headings. If an option has no case, it returns what there is together with an error.
func readCases(reply string, options []record.Option) (cases, error) {
	c := cases{sections: map[string]string{}}
	lines := map[string][]string{}
	section, level, inCode := openingSection, 0, false
	for line := range strings.Lines(unwrapped(reply)) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
		}
		depth := len(line) - len(strings.TrimLeft(line, "#"))
		switch key, rest := sectionOf(line, options); {
		case inCode:
			lines[section] = append(lines[section], line)
		case key == addedSection:
			section, level, c.added = key, depth, rest
		case key != "" && (depth > 0 || level == 0):
			section, level = key, depth
			if depth == 0 || key == criteriaSection {
				lines[key] = append(lines[key], rest+"\n")
			}
		case depth > 0 && depth <= level:
			section = "" // a summary or a recommendation is part of no case
		default:
			lines[section] = append(lines[section], line)
		}
	}
	for key, body := range lines {
		c.sections[key] = strings.TrimSpace(strings.Join(body, ""))
	}
	if c.added == "" {
		c.added = openingLine(c.sections[addedSection])
	}
	if noAddition().MatchString(c.added) || c.sections[addedSection] == "" {
		c.added = ""
	}
	if missing := slice.Filter(options, func(o record.Option) bool { return c.sections[o.ID] == "" }); len(missing) > 0 {
		headings := slice.Map(missing, func(o record.Option) string { return `"## ` + o.ID + `"` })
		return c, fmt.Errorf("each option needs its case under its own heading, and there is none under %s", strings.Join(headings, " or "))
	}
	return c, nil
}

// unwrapped removes a fence around a whole reply.
func unwrapped(reply string) string {
	reply = strings.TrimSpace(reply)
	if inner, ok := strings.CutSuffix(reply, "```"); ok && strings.HasPrefix(reply, "```") {
		_, reply, _ = strings.Cut(inner, "\n")
	}
	return reply
}

// sectionOf returns the section that a line opens, or "", and the words after the section's name.
func sectionOf(line string, options []record.Option) (key, rest string) {
	title := strings.Trim(strings.NewReplacer("**", "", "`", "").Replace(line), "# \t\r\n")
	isHeading := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "**")
	m := sectionTitle().FindStringSubmatch(title)
	if m != nil && m[2] != "" {
		return strings.ToLower(m[2]), m[3]
	}
	for _, o := range options {
		switch {
		case m != nil && strings.EqualFold(m[1], o.ID):
			return o.ID, m[3]
		case strings.HasPrefix(line, "#") && strings.HasPrefix(title, o.ID+" "):
			return o.ID, ""
		}
	}
	if isHeading || strings.HasSuffix(title, ":") {
		return optionNamedBy(title, options)
	}
	return "", ""
}

// optionNamedBy returns the option whose own text is a title, apart from a lead-in and a subtitle, and that subtitle. The longest text wins.
func optionNamedBy(title string, options []record.Option) (id, subtitle string) {
	longest := 0
	for _, o := range options {
		name := strings.ReplaceAll(o.Name(), "`", "")
		for _, words := range []string{title, titleLeadIn().ReplaceAllString(title, "")} {
			if len(name) <= longest || len(words) < len(name) || !strings.EqualFold(words[:len(name)], name) {
				continue
			}
			if m := titleEnding().FindStringSubmatch(words[len(name):]); m != nil {
				id, subtitle, longest = o.ID, m[1], len(name)
			}
		}
	}
	return id, subtitle
}

// objection is what the reply says before its first section, without titles, greetings and lines that only announce the cases.
func (c cases) objection() string {
	lines := slice.Filter(strings.Split(c.sections[openingSection], "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "#") && !greeting().MatchString(line)
	})
	return text.Clip(text.Line(strings.Join(lines, " ")), 600)
}

// criteria lists the names in the reply's criteria, without any explanation that follows one.
func (c cases) criteria() []string {
	section := c.sections[criteriaSection]
	items := slice.Map(bulletPoint().FindAllStringSubmatch(section, mostCriteria), func(m []string) string { return m[1] })
	if len(items) == 0 && !strings.Contains(section, "\n") {
		items = strings.Split(section, ",")
	}
	return slice.Unique(slice.NonEmpty(slice.Map(items[:min(len(items), mostCriteria)], func(item string) string {
		name, _, _ := strings.Cut(strings.ReplaceAll(item, "**", ""), ": ")
		return text.Clip(strings.Trim(text.Line(name), " ."), 80)
	})...))
}
