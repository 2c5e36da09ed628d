// Package flags parses flags that may stand before or after a command's words,
// in an argument list or in free text.
package flags

import (
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/text"
)

// Spec describes a flag.
type Spec struct {
	Name    string
	Aliases []string
	// Arg names the value in help. A flag without one is a switch.
	Arg string
	// Takes makes the value optional: the next word is the value only if Takes accepts it.
	Takes  func(word string) bool
	Usage  string
	Hidden bool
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

// On reports whether the switch name is on.
func (vs Values) On(name string) bool { return vs.Get(name) == "true" }

// Parse separates args into flags and words. Everything after "--" is words.
func Parse(specs []Spec, args []string) (values Values, words []string, err error) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return values, append(words, args[i+1:]...), nil
		case !looksLikeFlag(arg):
			words = append(words, arg)
		default:
			spec, ok := find(specs, arg)
			if !ok {
				return nil, nil, unknown(specs, arg)
			}
			value, tookNext, err := read(spec, arg, args[i+1:])
			if err != nil {
				return nil, nil, err
			}
			values = append(values, value)
			if tookNext {
				i++
			}
		}
	}
	return values, words, nil
}

// looksLikeFlag leaves "-", "-5" and a quoted sentence that opens with a dash to be words.
func looksLikeFlag(arg string) bool {
	name := nameOf(arg)
	return strings.HasPrefix(arg, "-") && name != "" && name[0] >= 'a' && name[0] <= 'z' &&
		!strings.ContainsAny(name, " \t\n")
}

func nameOf(arg string) string {
	name, _, _ := strings.Cut(arg, "=")
	return strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(name, "-"), "-"))
}

func find(specs []Spec, arg string) (Spec, bool) {
	name := nameOf(arg)
	i := slices.IndexFunc(specs, func(s Spec) bool { return s.Name == name || slices.Contains(s.Aliases, name) })
	if i < 0 {
		return Spec{}, false
	}
	return specs[i], true
}

// read takes the flag's value from arg itself or from the first of the following words.
func read(spec Spec, arg string, following []string) (value Value, tookNext bool, err error) {
	_, given, hasValue := strings.Cut(arg, "=")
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
	case hasValue:
		return Value{spec.Name, given}, false, nil
	case len(following) > 0 && following[0] != "--" && !looksLikeFlag(following[0]) &&
		(spec.Takes == nil || spec.Takes(following[0])):
		return Value{spec.Name, following[0]}, true, nil
	case spec.Takes != nil:
		return Value{Name: spec.Name}, false, nil
	default:
		return value, false, fault.New(fault.BadArg, "--%s needs a value", spec.Name).
			Hint("write --%s %s", spec.Name, spec.Arg)
	}
}

// Switch reads the usual spellings of on and off.
func Switch(s string) (on, ok bool) {
	s = strings.ToLower(strings.TrimSpace(s))
	on = slices.Contains([]string{"true", "1", "yes", "on"}, s)
	return on, on || slices.Contains([]string{"false", "0", "no", "off"}, s)
}

func unknown(specs []Spec, arg string) error {
	given, _, _ := strings.Cut(arg, "=")
	err := fault.New(fault.BadArg, "unknown flag %s", given)
	if near, ok := nearest(specs, arg); ok {
		return err.Hint("did you mean --%s? If it belongs to the question, put -- before the question", near)
	}
	return err.Hint("--help lists the flags; if it belongs to the question, put -- before the question")
}

func nearest(specs []Spec, arg string) (string, bool) {
	var names []string
	for _, s := range specs {
		names = append(append(names, s.Name), s.Aliases...)
	}
	return text.Nearest(nameOf(arg), names)
}
