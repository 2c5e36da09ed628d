package request

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// FormatFlag is shared with the commands that show a run without starting one.
var FormatFlag = flags.Spec{
	Name: "format", Arg: "FORMAT", Choices: Formats, Default: "laid out in a terminal, brief in a pipe",
	Usage: "print brief, markdown, json, toon or html; for a review also sarif, github or codequality; for an ask also rounds",
}

// CodeReviewGroup is the heading in help of the flags that a review shares with a decision.
const CodeReviewGroup = "With --mode code-review"

// Flags describes the flags of a protocol, or of all protocols if p is empty.
// cfg may be nil where the flags are only listed.
func Flags(ctx context.Context, cfg *config.Config, p Protocol) []flags.Spec {
	var specs []flags.Spec
	for _, o := range options {
		switch o.Name {
		case "diff":
			o.Takes = takesRange(ctx, cfg, p)
		case "file", "image":
			o.More = isAnotherPath(cfg)
		case "exclude":
			o.More = isFromSameGlob(cfg)
		}
		// Review and decide accept each other's flags, which act only in code-review mode.
		if p == Review && slices.Contains(o.only, Decide) && !slices.Contains(o.only, Plan) {
			o.Group = CodeReviewGroup
		}
		o.Hidden = o.Hidden || slices.Contains(o.idleIn, p) || p == Decide && slices.Contains(o.only, Plan)
		if p == "" || o.appliesTo(p) {
			specs = append(specs, o.Spec)
		}
	}
	return specs
}

// IsFlag reports whether name is a flag of some protocol, and not one of a command's own.
func IsFlag(name string) bool {
	_, ok := findOption(name, "")
	return ok
}

// Build fills r from the user's file, the project's, the environment and the
// flags. Each of these overrides those before it.
func Build(cfg *config.Config, r Request, given flags.Values) (Request, error) {
	r.built = &buildArgs{r, given}
	if err := r.applyFiles(cfg); err != nil {
		return r, err
	}
	if err := r.applySettings(environmentSettings(cfg)); err != nil {
		return r, err
	}
	if r.Protocol == Review && !strings.EqualFold(strings.TrimSpace(given.Get("mode")), string(ModeCodeReview)) {
		// Decide's settings apply to a review only with --mode code-review.
		r.DecideOptions = DecideOptions{NamedOnly: r.NamedOnly}
	}
	if r.Routed {
		// A host needs the brief and its next step, whatever the user likes in a terminal.
		r.Format = ""
	}
	r.Standing = standingSeats(r, given)
	return r, r.applyFlags(given)
}

// applyFiles applies the user's settings file, and then the project's.
func (r *Request) applyFiles(cfg *config.Config) error {
	r.rosters = cfg.Rosters()
	if err := r.applySettings(cfg.User.Settings); err != nil {
		return err
	}
	for _, file := range cfg.Projects {
		var err error
		if file.Trusted {
			err = r.applySettings(file.Settings)
		} else {
			err = r.applyUntrusted(file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// environmentSettings returns the settings that environment variables give.
func environmentSettings(cfg *config.Config) []config.Setting {
	var settings []config.Setting
	for _, o := range options {
		if value := cfg.Env.Get(o.Variable); o.Variable != "" && value != "" {
			settings = append(settings, config.Setting{Name: o.Name, Text: value, Origin: o.Variable})
		}
	}
	return settings
}

// CheckSettings reports the first setting that is unknown or has a bad value.
func CheckSettings(settings []config.Setting) error { return new(Request).applySettings(settings) }

func (r *Request) applySettings(settings []config.Setting) error {
	for _, s := range settings {
		o, ok := findOption(s.Name, r.Protocol)
		if !ok || !o.Setting {
			return unknownSetting(s, ok)
		}
		if s.Text == config.NotAValue {
			return notAValue(s)
		}
		target := r
		if !o.appliesTo(r.Protocol) {
			target = new(Request) // checked, but for another protocol
		}
		if s.Text == "" {
			continue
		}
		if err := o.set(target, s.Text); err != nil {
			return s.Invalid(err)
		}
		r.overrideUntrusted(o.Name)
	}
	return nil
}

// applyFlags applies the command's flags in order, and records which were given.
func (r *Request) applyFlags(given flags.Values) error {
	lists, earlier := map[string]string{}, map[string]string{}
	for _, v := range given {
		o, ok := findOption(v.Name, r.Protocol)
		if !ok {
			return unknownFlag(v.Name, r.Protocol)
		}
		if !o.appliesTo(r.Protocol) {
			return fault.New(fault.BadArg, "--%s does not apply to %s", o.Name, r.Protocol).Hint("leave it out")
		}
		value := v.Text
		if slices.Contains(singleValueFlags, o.Name) {
			value = cmp.Or(value, earlier[o.Name])
			if earlier[o.Name] != "" && earlier[o.Name] != value {
				return fault.New(fault.BadArg, "--%s was given both %q and %q", o.Name, text.Clip(earlier[o.Name], 80), text.Clip(value, 80)).
					Hint("give one of them, since a run takes only one")
			}
			earlier[o.Name] = value
		}
		if slices.Contains(listFlags, o.Name) {
			lists[o.Name] += "," + value
			value = lists[o.Name]
		}
		if err := o.set(r, value); err != nil {
			return flags.Invalid(o.Name, v.Text, err)
		}
		r.overrideUntrusted(o.Name)
		r.given = append(r.given, o.Name)
	}
	if r.gave("providers") && !r.gave("local") {
		r.Local = false // the setting would otherwise leave the flag without effect
	}
	return nil
}

// listFlags are joined with commas when they are repeated, so that together they replace a setting.
var listFlags = []string{"providers", "roles", "host-models", "weights", "writer"}

// singleValueFlags are the flags that take one value. A second, different one would silently drop material or a question.
var singleValueFlags = []string{"image", "diff", "base", "follow", "prompt"}

func unknownFlag(name string, p Protocol) error {
	own := slice.Filter(options, func(o option) bool { return o.appliesTo(p) })
	names := slice.Map(own, func(o option) string { return o.Name })
	err := fault.New(fault.BadArg, "unknown flag %q", text.Clip(name, 80))
	if near, ok := text.Nearest(strings.ToLower(strings.TrimLeft(name, "-")), names); ok {
		return err.Hint("did you mean %q?", near)
	}
	return err.Hint("use one of: %s", strings.Join(names, ", "))
}

// findOption looks an option up by name or alias. Where two protocols share a name, it prefers that of p.
func findOption(name string, p Protocol) (found option, ok bool) {
	for _, o := range options {
		if o.HasName(name) && (!ok || o.appliesTo(p)) {
			found, ok = o, true
		}
	}
	return found, ok
}

// unknownSetting is the error for a key in a settings file that is no setting. isFlag is set if it names a flag.
func unknownSetting(s config.Setting, isFlag bool) error {
	if isFlag {
		return fault.New(fault.BadConfig, "%s cannot be a standing setting", s.Origin).
			Hint("remove it, and pass --%s when you need it", s.Name)
	}
	names := config.KeyNames(config.Keys)
	for _, o := range options {
		if o.Setting {
			names = append(names, o.Name)
		}
	}
	return fault.New(fault.BadConfig, "%s is not a known setting", s.Origin).
		Hint("remove it, or use one of: %s", strings.Join(slice.Unique(names), ", ")).
		Suggest(s.Name, names)
}

// notAValue is the error for a setting that was written as a block.
func notAValue(s config.Setting) error {
	err := fault.New(fault.BadConfig, "%s must be a value or a list of values", s.Origin)
	switch o, _ := findOption(s.Name, ""); o.Name {
	case "providers":
		return err.Hint("write `providers: [openai, gemini]`; a provider's key, model and address go under `endpoints:`, and named lists under `rosters:`")
	case "roles":
		return err.Hint("write `roles: [security, devil]`; a role of your own is defined under `custom-roles:`")
	default:
		return err.Hint("write `%s: %s` on one line", s.Name, cmp.Or(o.Arg, "true"))
	}
}

// SetQuestion takes a command's words as its question, unless --prompt gave one.
func (r *Request) SetQuestion(words string) error {
	if r.Question != "" && words != "" {
		return fault.New(fault.BadArg, "the question was given twice").Hint("give either --prompt or plain words")
	}
	r.Question += words
	return nil
}
