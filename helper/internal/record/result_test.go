package record

import (
	"reflect"
	"strings"
	"testing"
)

// encoding/json silently drops both of two embedded fields that share a name.
func TestNoTwoResultsShareAMember(t *testing.T) {
	owners := map[string]string{}
	for part := range reflect.TypeFor[Result]().Fields() {
		fields := []reflect.StructField{part}
		if part.Anonymous {
			fields = reflect.VisibleFields(part.Type.Elem())
		}
		for _, field := range fields {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if owner, taken := owners[name]; taken {
				t.Errorf("%s and %s both have the member %q", owner, part.Name, name)
			}
			owners[name] = part.Name
		}
	}
}
