package fakeforge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// loaded holds a func() T for each schema and operation, since reading one is slow and many tests share it.
var loaded sync.Map

func once[T any](key string, load func() T) T {
	get, _ := loaded.LoadOrStore(key, sync.OnceValue(load))
	return get.(func() T)()
}

// description is the part of GitHub's OpenAPI description that says what may be sent.
type description struct {
	Paths      map[string]json.RawMessage
	Components struct{ Parameters map[string]parameter }
}

type parameter struct {
	Ref      string `json:"$ref"`
	Name, In string
}

// operation is what one call may send. body is nil if it takes none.
type operation struct {
	query []string
	body  *jsonschema.Schema
}

// loadOperation panics for a call that GitHub does not describe, so the mock cannot invent one.
func loadOperation(file, method, path string) operation {
	return once(method+" "+path, func() (op operation) {
		api := once(file, func() (api description) {
			data, err := os.ReadFile(file)
			check(err)
			check(json.Unmarshal(data, &api))
			return api
		})
		var methods map[string]struct {
			Parameters  []parameter
			RequestBody struct {
				Content map[string]struct{ Schema json.RawMessage }
			}
		}
		check(json.Unmarshal(api.Paths[path], &methods))
		described, exists := methods[strings.ToLower(method)]
		if !exists {
			check(fmt.Errorf("GitHub has no %s %s", method, path))
		}
		for _, p := range described.Parameters {
			if p.Ref != "" {
				p = api.Components.Parameters[strings.TrimPrefix(p.Ref, "#/components/parameters/")]
			}
			if p.In == "query" {
				op.query = append(op.query, p.Name)
			}
		}
		if schema := described.RequestBody.Content["application/json"].Schema; schema != nil {
			op.body = compileClosed(schema)
		}
		return op
	})
}

// compileClosed also forbids unknown members. GitHub ignores them, so a misspelt one would go unnoticed.
func compileClosed(schema []byte) *jsonschema.Schema {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	check(err)
	closeObjects(document)
	compiler := jsonschema.NewCompiler()
	check(compiler.AddResource("urn:body", document))
	return compiler.MustCompile("urn:body")
}

func closeObjects(node any) {
	schema, _ := node.(object)
	if properties, has := schema["properties"].(object); has {
		schema["additionalProperties"] = false
		for _, property := range properties {
			closeObjects(property)
		}
	}
	if items, has := schema["items"]; has {
		closeObjects(items)
	}
}

func (op operation) check(c *call) error {
	for name := range c.URL.Query() {
		if !slices.Contains(op.query, name) {
			return fmt.Errorf("there is no parameter %q", name)
		}
	}
	if op.body == nil {
		return nil
	}
	if c.body == nil {
		return errors.New("the body is no JSON object")
	}
	return op.body.Validate(c.body)
}
