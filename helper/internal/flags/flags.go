// Package flags parses flags that may stand before or after a command's words,
// in an argument list or in free text.
package flags

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Spec describes a flag.
type Spec struct {
	Name    string
	Aliases []string
	// Arg names the value in help. A flag without one is a switch.
	Arg string
	// Takes makes the value optional: the next word is the value only if Takes accepts it.
	Takes func(word string) bool
	// More lets the flag take several words, as from "--file *.go". It reports whether word, after the first
	// value, is another value. apart is set if the words are clearly apart from the question, and so need less proof.
	More func(first, word string, apart bool) bool
	// Usage says what the flag does, as a sentence without its capital and full stop.
	Usage string
	// Default says what holds without the flag, unless that is simply nothing or off.
	Default string
	// Choices are the values that completion offers.
	Choices []string
	// Group is its heading in help. A command's own flags have none, and come first.
	Group string
	// Setting is set if a settings file may give it. Variable names the environment variable that does.
	Setting  bool
	Variable string
	Hidden   bool
	// set is what [Store] calls with each value.
	set func(text string) error
}

// WithDefault returns s with a description of its default.
func (s Spec) WithDefault(value string) Spec {
	s.Default = value
	return s
}

// HasName reports whether name is the flag's name or one of its aliases.
func (s Spec) HasName(name string) bool { return s.Name == name || slices.Contains(s.Aliases, name) }

// acceptsValue reports whether the word after the flag is its value.
func (s Spec) acceptsValue(word string) bool {
	return word != "--" && !IsFlag(word) && (s.Takes == nil || s.Takes(word))
}

// Value is a flag as given, under its main name. A bare switch has the text "true".
type Value struct {
	Name string
	Text string
}

// Values are flags in the order given.
type Values []Value

// Get returns the last text given for name, or "".
func (vs Values) Get(name string) string {
	for _, v := range slices.Backward(vs) {
		if v.Name == name {
			return v.Text
		}
	}
	return ""
}

// Parse separates args into flags and words. Everything after "--" is words.
func Parse(specs []Spec, args []string) (values Values, words []string, err error) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return values, append(words, args[i+1:]...), nil
		case !IsFlag(arg):
			words = append(words, arg)
		default:
			spec, ok := Find(specs, arg)
			if !ok {
				return nil, nil, Unknown(specs, arg)
			}
			value, tookNext, err := readValue(spec, arg, args[i+1:])
			if err != nil {
				return nil, nil, err
			}
			values = append(values, value)
			if tookNext {
				i++
			}
			more, taken := moreValues(spec, value.Text, args[i+1:], func(n int) bool {
				rest := args[i+1+n:]
				return len(rest) == 0 || strings.ContainsFunc(rest[0], unicode.IsSpace) || startsSentence(rest[0])
			})
			values, i = append(values, more...), i+taken
		}
	}
	return values, words, nil
}

// Peek returns the values that args give for a long flag, without parsing the other arguments.
func Peek(args []string, name string) (values []string) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		given, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if strings.EqualFold(given, "--"+name) {
			values = append(values, value)
		}
	}
	return values
}

// moreValues reads a flag's further values from the words after its first, and says how many words it has used up. endsBefore
// reports whether the question could start at the nth word. If not, none is used up: the values are part of the question too.
func moreValues(spec Spec, first string, following []string, endsBefore func(n int) bool) (values Values, taken int) {
	if spec.More == nil {
		return nil, 0
	}
	read := func(apart bool) (values Values) {
		for _, word := range following {
			if strings.HasPrefix(word, "-") || strings.TrimSpace(word) == "" || !spec.More(first, word, apart) {
				break
			}
			values = append(values, Value{spec.Name, word})
		}
		return values
	}
	values = read(true)
	if endsBefore(len(values)) {
		return values, len(values)
	}
	return read(false), 0
}

// startsSentence reports whether s could start a flag or a sentence, which a lower-case word cannot.
func startsSentence(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return !unicode.IsLower(first)
}

// IsFlag reports whether arg is written as a flag. "-", "-5" and a quoted sentence that opens with a dash are not.
func IsFlag(arg string) bool {
	name := nameOf(arg)
	return strings.HasPrefix(arg, "-") && name != "" && name[0] >= 'a' && name[0] <= 'z' &&
		!strings.ContainsAny(name, " \t\n")
}

// nameOf returns a flag's name in lower case, without its dashes and value.
func nameOf(arg string) string {
	name, _, _ := strings.Cut(arg, "=")
	return strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(name, "-"), "-"))
}

// Find looks up the flag that an argument names.
func Find(specs []Spec, arg string) (Spec, bool) {
	name := nameOf(arg)
	return slice.Find(specs, func(s Spec) bool { return s.HasName(name) })
}

// readValue takes the flag's value from arg itself or from the first of the following words.
func readValue(spec Spec, arg string, following []string) (value Value, tookNext bool, err error) {
	_, given, hasValue := strings.Cut(arg, "=")
	hasNext := !hasValue && len(following) > 0
	if hasNext {
		given = following[0]
	}
	switch {
	case spec.Arg == "":
		on, ok := true, true
		if hasValue {
			on, ok = Switch(given)
		}
		if !ok {
			return value, false, fault.New(fault.BadArg, "--%s takes no value, got %q", spec.Name, given).
				Hint("write --%s alone", spec.Name)
		}
		return Value{spec.Name, strconv.FormatBool(on)}, false, nil
	case (hasValue || hasNext) && strings.TrimSpace(given) == "":
		// An unset shell variable must not turn --diff="$RANGE" into a bare --diff.
		return value, false, fault.New(fault.BadArg, "--%s was given an empty value", spec.Name).
			Hint("write --%s %s; if the value comes from a variable, check that it is set", spec.Name, spec.Arg)
	case hasValue:
		return Value{spec.Name, given}, false, nil
	case hasNext && spec.acceptsValue(given):
		return Value{spec.Name, given}, true, nil
	case spec.Takes != nil:
		return Value{Name: spec.Name}, false, nil
	default:
		return value, false, fault.New(fault.BadArg, "--%s needs a value", spec.Name).
			Hint("%s", strings.TrimSuffix("write --"+spec.Name+" "+spec.Arg+": "+spec.Usage, ": "))
	}
}

// Switch reads the usual spellings of on and off.
func Switch(s string) (on, ok bool) {
	s = strings.ToLower(strings.TrimSpace(s))
	on = slices.Contains([]string{"true", "1", "yes", "on"}, s)
	return on, on || slices.Contains([]string{"false", "0", "no", "off"}, s)
}

// elsewhere has the next step for flags that people expect, and that a command does not have.
var elsewhere = []struct {
	names []string
	hint  string
}{
	{[]string{"staged", "cached"}, "it belongs to `council review`; elsewhere, pipe `git diff --staged` in with --stdin"},
	{[]string{"pr", "mr", "pull-request", "merge-request"}, "a pull request needs no flag; write, for example: council review 42"},
	{[]string{"copy", "clipboard"}, "pipe the report to your clipboard's program, as in: council result last --format markdown | pbcopy"},
	{[]string{"json", "markdown", "md"}, "write --format json or --format markdown"},
	{[]string{"continue", "resume"}, "to go on from the last run, write: council ask --follow last \"…\""},
}

// Unknown is the error for an argument that is none of the flags.
func Unknown(specs []Spec, arg string) error {
	given, _, _ := strings.Cut(arg, "=")
	err := fault.New(fault.BadArg, "unknown flag %s", given)
	for _, known := range elsewhere {
		if slices.Contains(known.names, nameOf(arg)) {
			return err.Hint("%s", known.hint)
		}
	}
	near, isNear := nearest(specs, arg)
	_, takesQuestion := Find(specs, "--prompt")
	switch {
	case isNear && takesQuestion:
		return err.Hint("did you mean --%s? If it belongs to the question, put -- before the question", near)
	case isNear:
		return err.Hint("did you mean --%s?", near)
	case takesQuestion:
		return err.Hint("--help lists the flags; if it belongs to the question, put -- before the question")
	default:
		return err.Hint("--help lists the flags")
	}
}

// nearest returns the flag of which arg may be a misspelling.
func nearest(specs []Spec, arg string) (string, bool) {
	var names []string
	for _, s := range specs {
		names = append(append(names, s.Name), s.Aliases...)
	}
	return text.Nearest(nameOf(arg), names)
}
