package live

import (
	"cmp"
	"strings"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// mostHighlighted bounds the code blocks in a piece that get colours: looking for an unknown language takes milliseconds.
const mostHighlighted = 100

var tokenShades = map[chroma.TokenType]*shade{
	chroma.Comment: &grey, chroma.Keyword: &violet, chroma.KeywordType: &teal,
	chroma.NameBuiltin: &teal, chroma.NameFunction: &blue, chroma.NameTag: &blue,
	chroma.LiteralString: &green, chroma.LiteralNumber: &orange,
	chroma.GenericDeleted: &red, chroma.GenericInserted: &green, chroma.GenericSubheading: &grey,
}

// code gives a block's lines, in colour if its language is known.
func (t *typesetter) code(language, code string) []string {
	return strings.Split(strings.TrimSuffix(t.highlight(language, code), "\n"), "\n")
}

func (t *typesetter) highlight(language, code string) string {
	if language == "" || t.theme == Plain || t.highlighted == mostHighlighted {
		return code
	}
	t.highlighted++
	lexer := lexers.Get(language)
	if lexer == nil {
		return code
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, code)
	if err != nil {
		return code
	}
	var out strings.Builder
	for token := range tokens {
		l := look{shade: cmp.Or(tokenShades[token.Type], tokenShades[token.Type.SubCategory()], tokenShades[token.Type.Category()])}
		for line := range strings.Lines(token.Value) {
			words := strings.TrimSuffix(line, "\n")
			out.WriteString(t.styled(words, l) + line[len(words):])
		}
	}
	return out.String()
}
