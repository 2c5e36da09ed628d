package report

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/view"
)

// withNames returns a copy of the run in which blind labels are the names that they stood for.
func (s RunSubject) withNames() RunSubject {
	run, names := *s.Run, view.NamesOf(s.Run)
	firstHand := view.NamesFor(s.Run, nil)
	run.Calls = slices.Clone(run.Calls)
	for i, call := range run.Calls {
		if len(call.Shown) > 0 {
			run.Calls[i].Text = names.In(call.Text)
		} else {
			run.Calls[i].Text = firstHand.In(call.Text)
		}
	}
	// A review's findings quote code, and its judges have seen no label.
	run.Result.Review = nil
	run.Result = mapStrings(run.Result, names.In)
	run.Result.Review = s.Result.Review
	if d := run.Result.Decision; d != nil && d.Comparison != nil {
		// Options keep their ids, by which the view finds their words.
		run.Result.Decision = mapStrings(s.Result.Decision, func(words string) string {
			if names.Of(words) != "" {
				return words
			}
			return names.In(words)
		})
	} else if d != nil {
		d = mapStrings(d, func(words string) string {
			if name := names.Of(words); name != "" {
				return name
			}
			return words
		})
		if d.Hearing != nil {
			for i, doubt := range d.Hearing.Doubts {
				d.Hearing.Doubts[i].Summary = names.InOurs(doubt.Summary)
			}
		}
		run.Result.Decision = d
	}
	s.Run = &run
	return s
}

// withoutPaths returns a copy of the run that does not say where things are on the user's machine.
func (s RunSubject) withoutPaths() RunSubject {
	// Models that read the project themselves cite its files by their full paths, so every text is searched.
	places := [][2]string{{s.Dir, s.ID}, {s.Root, "."}, {s.Home, "~"}}
	paths := []string{s.Request.Image}
	for _, file := range s.Material.Files {
		paths = append(paths, file.Path)
	}
	for _, omitted := range s.Material.Omitted {
		paths = append(paths, omitted.Path)
	}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) }) {
		places = append(places, [2]string{path, filepath.Base(path)})
	}
	// A directory such as /app says nothing of the user, and is as likely to be part of an answer.
	places = slices.DeleteFunc(places, func(place [2]string) bool { return strings.Count(filepath.ToSlash(place[0]), "/") < 2 })
	s.Run = mapStrings(s.Run, func(words string) string {
		for _, place := range places {
			words = replacePath(words, place[0], place[1])
		}
		return words
	})
	return s
}

// replacePath replaces a path wherever it is not the middle of another name. What is under "." becomes relative.
func replacePath(s, path, name string) string {
	if !strings.Contains(s, path) {
		return s
	}
	inName := func(c byte) bool {
		return c == '_' || c == '-' || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, path)
		out.WriteString(before)
		switch {
		case !found:
			return out.String()
		case before != "" && inName(before[len(before)-1]) || after != "" && inName(after[0]):
			out.WriteString(path)
		case name == "." && len(after) > 1 && after[0] == filepath.Separator:
			after = after[1:]
		default:
			out.WriteString(name)
		}
		s = after
	}
}

// mapStrings returns a deep copy of a record in which every string has gone through change. Each protocol's result has
// text in fields of its own, which only reflection reaches alike.
func mapStrings[T record.Result | *record.Decision | *record.Run](value T, change func(string) string) T {
	mapInPlace(reflect.ValueOf(&value).Elem(), change)
	return value
}

// mapInPlace changes the strings of v, and replaces by a copy whatever v shares with other values.
func mapInPlace(v reflect.Value, change func(string) string) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				mapInPlace(field, change)
			}
		}
	case v.IsZero():
	case kind == reflect.String:
		v.SetString(change(v.String()))
	case kind == reflect.Pointer:
		v.Set(mappedCopy(v.Elem(), change).Addr())
	case kind == reflect.Slice || kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			mapInPlace(v.Index(i), change)
		}
	case kind == reflect.Map:
		mapped := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			mapped.SetMapIndex(mappedCopy(key, change), mappedCopy(element, change))
		}
		v.Set(mapped)
	}
}

func mappedCopy(v reflect.Value, change func(string) string) reflect.Value {
	mapped := reflect.New(v.Type()).Elem()
	mapped.Set(v)
	mapInPlace(mapped, change)
	return mapped
}
