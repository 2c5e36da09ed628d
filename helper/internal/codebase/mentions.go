package codebase

import (
	"context"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/text"
)

const maxMentions = 200

// WhyNamed is the Why of an excerpt from a file that a text names.
const WhyNamed = "named"

var (
	pathMention = text.Pattern(`([\pL\pN_./\\-]*[\pL\pN_]\.[A-Za-z]\w{0,7}\b|[\w.-]+(?:/[\w.-]*\w)+|\b(?:Makefile|Dockerfile)\b)(?::(\d{1,9}))?`)
	// nameMention is plainly code: in backticks, called, qualified, in camelCase or in snake_case.
	nameMention = text.Pattern("`[^`\n]{1,100}`" + `|\w+\(|\w\w+(?:(?:\.|::|->)\w\w+)+|\w*(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z])\w*`)
)

// ForText selects the files, directories and names that a plan or a question mentions, and the code that
// uses those names, best first. Text that mentions nothing of the project gets nothing.
func (v *View) ForText(ctx context.Context, prose string, budget int) ([]Excerpt, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	s := v.newSelection()
	lines, inDirectory := map[*file]int{}, map[*file]float64{}
	for _, match := range pathMention().FindAllStringSubmatch(prose, maxMentions) {
		files := v.named(match[1])
		if len(files) == 0 {
			files = v.under(match[1])
			for _, f := range files {
				inDirectory[f] = 1 / float64(len(files))
			}
		} else if len(files) == 1 {
			lines[files[0]] = max(lines[files[0]], number(match[2]))
		}
		if len(files) > 0 {
			prose = strings.ReplaceAll(prose, match[1], " ")
		}
	}
	s.setOrigins(v.filter(func(f *file) bool {
		_, named := lines[f]
		return named || inDirectory[f] >= leastScore
	}))
	if _, err := v.load(ctx, s.origins, maxSearchedBytes); err != nil {
		return nil, err
	}
	for _, f := range s.origins {
		if v.open(f) == nil {
			continue
		}
		in := s.sheet(f.source)
		if line, named := lines[f]; named {
			in.spread(max(line-1, 0), 0, len(in.lines), inNamedFile, 1, WhyNamed)
		} else {
			in.spread(0, 0, len(in.lines), inNamedFile, f.standing()*inDirectory[f]/2, "in a directory that is named")
		}
	}
	// A general question has words such as "PostgreSQL", which the code may well hold too.
	s.definedOnly = len(s.origins) == 0
	for _, mention := range nameMention().FindAllString(prose, maxMentions) {
		for at, word := range words(mention) {
			s.want(word, interest{definition: 1.5, uses: 0.3, qualifier: qualifier(mention[:at])})
		}
	}
	if err := s.follow(ctx, v.filter(func(f *file) bool { return filetype.IsCode(f.path) || s.isOrigin[f] })); err != nil {
		return nil, err
	}
	return s.pick(budget), nil
}
