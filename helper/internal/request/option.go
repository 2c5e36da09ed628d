package request

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/slice"
)

// option is one flag of the protocol commands, with its effect on a request.
type option struct {
	flags.Spec
	// only names the protocols that have it; none means all.
	only []Protocol
	// idleIn names those of them that accept it, but in which it does nothing. Their help leaves it out.
	idleIn []Protocol
	// store writes to the request that the option's table was made for, and set to any request.
	store setter
	set   func(r *Request, value string) error
}

// setter stores a flag's value. For a bad value, its error describes a good one.
type setter func(value string) error

// flagOnly returns an option that no settings file may set. arg names its value in help, and is "" for a switch.
func flagOnly(name, arg, usage string, store setter, aliases ...string) option {
	return option{Spec: flags.Spec{Name: name, Aliases: aliases, Arg: arg, Usage: usage}, store: store}
}

// setting is like flagOnly, for an option that a settings file may set too.
func setting(name, arg, usage string, store setter, aliases ...string) option {
	return option{Spec: flags.Spec{Name: name, Aliases: aliases, Arg: arg, Usage: usage, Setting: true}, store: store}
}

// fromEnv lets an environment variable set the option.
func (o option) fromEnv(variable string) option {
	o.Variable = variable
	return o
}

// shared is like setting, for a flag that other commands have too.
func shared(spec flags.Spec, store setter) option {
	spec.Setting = true
	return option{Spec: spec, store: store}
}

// choice returns a setting whose value is one of choices.
func choice[T ~string](name, arg, usage string, field *T, choices ...T) option {
	return setting(name, arg, usage, setChoice(field, choices...)).offering(slice.Map(choices, func(c T) string { return string(c) })...)
}

// offering sets the values that completion offers.
func (o option) offering(choices ...string) option {
	o.Choices = choices
	return o
}

// byDefault describes what holds without the option.
func (o option) byDefault(value string) option {
	o.Default = value
	return o
}

// idle names protocols in which the option does nothing.
func (o option) idle(in ...Protocol) option {
	o.idleIn = in
	return o
}

// inGroup sets the heading under which help lists the options.
func inGroup(group string, list []option) []option {
	for i := range list {
		list[i].Group = group
	}
	return list
}

// optionsOf lists the options of a table, which binds each to a field of a request. only names the protocols that have them.
func optionsOf(table func(*Request) []option, only ...Protocol) []option {
	list := table(new(Request))
	for i := range list {
		list[i].only = only
		list[i].set = func(r *Request, value string) error { return table(r)[i].store(value) }
	}
	return list
}

func (o option) appliesTo(p Protocol) bool { return len(o.only) == 0 || slices.Contains(o.only, p) }

// setParsed stores what parse makes of the value.
func setParsed[T any](field *T, parse func(string) (T, error)) setter {
	return func(value string) (err error) {
		*field, err = parse(value)
		return err
	}
}

func setSwitch(field *bool) setter { return setParsed(field, config.ParseBool) }

func setText(field *string) setter { return setParsed(field, notBlank) }

func notBlank(value string) (string, error) {
	if strings.TrimSpace(value) == "" {
		return value, errors.New("a value that is not empty")
	}
	return value, nil
}

func addText(field *[]string) setter {
	return func(value string) error {
		value, err := notBlank(value)
		*field = append(*field, value)
		return err
	}
}

func parseList(value string) ([]string, error) {
	items := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(", \t\n", r) })
	if len(items) == 0 {
		return nil, errors.New("one or more names, separated by commas")
	}
	return items, nil
}

func setChoice[T ~string](field *T, choices ...T) setter {
	return func(value string) error {
		var names []string
		for _, choice := range choices {
			if string(choice) == strings.ToLower(strings.TrimSpace(value)) {
				*field = choice
				return nil
			}
			names = append(names, string(choice))
		}
		return errors.New("one of " + strings.Join(names, ", "))
	}
}

// setCount stores a number from least to most.
func setCount(field *int, least, most int) setter {
	return func(value string) error {
		n, err := config.ParseCount(value, least)
		if err != nil || n > most {
			return fmt.Errorf("a whole number from %d to %d", least, most)
		}
		*field = n
		return nil
	}
}
