package config

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// File is a parsed settings file.
type File struct {
	// Settings are defaults for flags, under the flags' names. Package request checks them.
	Settings []Setting
	Roles    map[string]Role
	Rosters  Rosters
	// Endpoints holds, by provider, the fields that its variables could also set.
	Endpoints map[string]map[string]Setting
	// Catalog overrides and adds to what is known about models.
	Catalog catalog.Index[ModelEntry]
	// AllowCommands, AllowNoRedact and AllowPost let a host use `cmd:` attachments, --no-redact and --post.
	AllowCommands, AllowNoRedact, AllowPost bool
}

// Role is a point of view that a seat is asked to take.
type Role struct{ Name, Prompt string }

var identifier = text.Pattern(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// IsIdentifier reports whether s may name a provider or a role. Such names reach file names and variables.
func IsIdentifier(s string) bool { return identifier().MatchString(s) }

// fileKind says whose a settings file is, which limits what it may set.
type fileKind int

const (
	userFile fileKind = iota
	trustedProject
	untrustedProject
)

// parseFile parses the content of a settings file. path is for error messages.
func parseFile(path string, data []byte, kind fileKind) (File, error) {
	entries, err := topEntries(path, data)
	if err != nil {
		return File{}, err
	}
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.key == "version" }); i >= 0 {
		if err := checkVersion(path, Setting{Text: entries[i].value.Value, Origin: entries[i].origin()}); err != nil {
			return File{}, err
		}
		entries = slices.Delete(entries, i, i+1)
	}
	var file File
	for _, e := range entries {
		if kind == untrustedProject {
			file.addSetting(e) // so that it defines no role or roster, and grants no permission
			continue
		}
		if kind != userFile && slices.ContainsFunc(Keys, func(k Key) bool { return k.UserOnly && k.Name == e.key }) {
			return File{}, e.errorf("is not allowed in a project's file").Hint("move it to council/config.yaml in your configuration directory")
		}
		if err := file.add(e); err != nil {
			return File{}, err
		}
	}
	return file, nil
}

// addSetting stores an entry as the default of a flag, whatever its name. Package request knows the names.
func (f *File) addSetting(e entry) {
	s, err := e.setting()
	if err != nil {
		s = Setting{Name: e.key, Text: NotAValue, Origin: e.origin()}
	}
	f.Settings = append(f.Settings, s)
}

// NotAValue is the text of a setting that is neither a value nor a list of values.
const NotAValue = "{…}"

// add stores one top-level entry of a trusted file.
func (f *File) add(e entry) (err error) {
	switch e.key {
	case "endpoints":
		f.Endpoints, err = parseGroups(e, KeyNames(EndpointKeys))
	case "catalog":
		f.Catalog, err = parseCatalog(e)
	case "custom-roles":
		f.Roles, err = parseRoles(e)
	case "rosters":
		f.Rosters, err = parseRosters(e)
	case "allow-commands":
		f.AllowCommands, err = parseSwitch(e)
	case "allow-no-redact":
		f.AllowNoRedact, err = parseSwitch(e)
	case "allow-post":
		f.AllowPost, err = parseSwitch(e)
	default:
		if e.key != "weights" || e.value.Kind != yaml.MappingNode {
			f.addSetting(e)
			break
		}
		var s Setting
		s, err = e.pairs()
		f.Settings = append(f.Settings, s)
	}
	return err
}

// pairs reads a mapping of scalars as its flag would give it: "a=1,b=2".
func (e entry) pairs() (Setting, error) {
	children, err := e.children()
	pairs := slice.Map(children, func(child entry) string { return child.key + "=" + child.value.Value })
	return Setting{Name: e.key, Text: strings.Join(pairs, ","), Origin: e.origin()}, err
}

func parseSwitch(e entry) (bool, error) {
	on, ok := flags.Switch(e.value.Value)
	if !ok {
		return false, e.errorf("must be true or false").Hint("write `%s: true`", e.key)
	}
	return on, nil
}

// parseGroups reads a mapping from identifiers to mappings of the given fields.
func parseGroups(e entry, fields []string) (map[string]map[string]Setting, error) {
	named, err := e.children()
	if err != nil {
		return nil, err
	}
	groups := map[string]map[string]Setting{}
	for _, group := range named {
		if !IsIdentifier(group.key) {
			return nil, group.errorf("is not a usable name").Hint("use letters, digits, - and _")
		}
		members, err := group.fields(fields...)
		if err != nil {
			return nil, err
		}
		groups[group.key] = map[string]Setting{}
		for _, member := range members {
			groups[group.key][member.Name] = member
		}
	}
	return groups, nil
}

func parseRoles(e entry) (map[string]Role, error) {
	groups, err := parseGroups(e, []string{"name", "prompt"})
	if err != nil {
		return nil, err
	}
	roles := map[string]Role{}
	for id, fields := range groups {
		if fields["prompt"].Text == "" {
			return nil, e.errorf("gives the role %s no prompt", id).Hint("add `prompt:` with the point of view that it should take")
		}
		roles[id] = Role{Name: fields["name"].Text, Prompt: fields["prompt"].Text}
	}
	return roles, nil
}

// fileVersion is the format of the settings and gate files. They may state it as "version", and without that it is 1.
const fileVersion = 1

// checkVersion refuses a file of a newer format. Call it first, since such a file may have settings that look like mistakes.
func checkVersion(path string, stated Setting) error {
	version, err := ParseCount(stated.Text, 1)
	if err != nil {
		return stated.Invalid(err)
	}
	if version <= fileVersion {
		return nil
	}
	newer := fault.Newer(path, version, fileVersion)
	newer.Code = fault.BadConfig
	return newer
}
