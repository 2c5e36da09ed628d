package request

import (
	"reflect"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
)

// buildArgs are what Build was given, besides the settings.
type buildArgs struct {
	start Request
	given flags.Values
}

// Rebuild returns what Build would have made of r's flags under other settings.
func (r Request) Rebuild(cfg *config.Config) (Request, error) {
	if r.built == nil {
		return r, nil // a program filled it in, without any settings
	}
	return Build(cfg, r.built.start, r.built.given)
}

// CopyChanges sets each field of r that differs between two other requests to its later value.
func (r *Request) CopyChanges(before, after Request) {
	to, old, now := reflect.ValueOf(r).Elem(), reflect.ValueOf(before), reflect.ValueOf(after)
	for _, field := range reflect.VisibleFields(to.Type()) {
		if !field.IsExported() || field.Anonymous {
			continue
		}
		if value := now.FieldByIndex(field.Index); !reflect.DeepEqual(old.FieldByIndex(field.Index).Interface(), value.Interface()) {
			to.FieldByIndex(field.Index).Set(value)
		}
	}
}
