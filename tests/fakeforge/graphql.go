package fakeforge

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

// resolver is a field whose value depends on its arguments, or may be a fieldError.
type resolver = func(args object) any

// connection is a list that is read in pages.
type connection []object

// fieldError makes a field null, and is reported with status 200.
type fieldError struct{ kind, message string }

// execution is one query that fits the published schema.
type execution struct {
	*call
	schema    *ast.Schema
	variables object
	errors    []object
}

var deprecation = regexp.MustCompile(`@deprecated\(\s*reason: "(?:[^"\\]|\\.)*"\s*\)`)

func (f *Forge) serveGraphQL(c *call) answer {
	if c.user == "" {
		return failure(http.StatusUnauthorized, "This endpoint requires you to be authenticated.")
	}
	e := &execution{call: c, schema: once(f.schemas.GraphQL, func() *ast.Schema {
		data, err := os.ReadFile(f.schemas.GraphQL)
		check(err)
		// GitHub deprecates fields that their interfaces do not, which the parser refuses.
		return gqlparser.MustLoadSchema(&ast.Source{Name: "GitHub", Input: deprecation.ReplaceAllString(string(data), "")})
	})}
	op, err := e.validate()
	if err != nil {
		c.violate(err.Error())
		return ok(object{"errors": []object{{"message": err.Error()}}})
	}
	root := f.graphQuery(c)
	if op.Operation == ast.Mutation {
		root = f.graphMutation(c)
	}
	body := object{"data": e.selectFrom(root, op.SelectionSet, object{})}
	if e.errors != nil {
		body["errors"] = e.errors
	}
	return ok(body)
}

func (e *execution) validate() (op *ast.OperationDefinition, err error) {
	document, defects := gqlparser.LoadQueryWithRules(e.schema, text(e.body, "query"), nil)
	if len(defects) > 0 {
		return nil, defects
	}
	if op = document.Operations.ForName(text(e.body, "operationName")); op == nil {
		return nil, errors.New("no operation is selected")
	}
	given, _ := e.body["variables"].(object)
	e.variables, err = validator.VariableValues(e.schema, op, given)
	return op, err
}

// selectFrom adds the selected fields of node to out.
func (e *execution) selectFrom(node object, selections ast.SelectionSet, out object) object {
	applies := func(condition string) bool {
		return condition == "" || slices.ContainsFunc(e.schema.PossibleTypes[condition], func(d *ast.Definition) bool { return d.Name == node["__typename"] })
	}
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			if applies(s.TypeCondition) && e.included(s.Directives) {
				e.selectFrom(node, s.SelectionSet, out)
			}
		case *ast.FragmentSpread:
			if applies(s.Definition.TypeCondition) && e.included(s.Directives) {
				e.selectFrom(node, s.Definition.SelectionSet, out)
			}
		case *ast.Field:
			value, served := node[s.Name]
			if !served {
				e.violate(fmt.Sprintf("the mock does not serve %s.%s", node["__typename"], s.Name))
			}
			if e.included(s.Directives) {
				out[s.Alias] = e.complete(value, s)
			}
		}
	}
	return out
}

func (e *execution) included(directives ast.DirectiveList) bool {
	return !slices.ContainsFunc(directives, func(d *ast.Directive) bool { return d.ArgumentMap(e.variables)["if"] == (d.Name == "skip") })
}

func (e *execution) complete(value any, field *ast.Field) any {
	switch value := value.(type) {
	case resolver:
		return e.complete(value(field.ArgumentMap(e.variables)), field)
	case connection:
		return e.complete(e.pageOf(value, field), field)
	case fieldError:
		e.errors = append(e.errors, object{"type": value.kind, "message": value.message, "path": []string{field.Alias}})
		return nil
	case object:
		return e.selectFrom(value, field.SelectionSet, object{})
	case []object:
		return each(value, func(item object) object { return e.selectFrom(item, field.SelectionSet, object{}) })
	}
	return value
}

// pageOf uses the number of items before a place as its cursor.
func (e *execution) pageOf(items connection, field *ast.Field) any {
	args := field.ArgumentMap(e.variables)
	first, last := integer(args, "first"), integer(args, "last")
	if size := first + last; size < 1 || size > 100 || first != 0 && last != 0 {
		message := "You must provide a `first` or `last` value from 1 to 100 to properly paginate the `" + field.Name + "` connection."
		e.violate(message)
		return fieldError{"MISSING_PAGINATION_BOUNDARIES", message}
	}
	from, to := min(integer(args, "after"), len(items)), len(items)
	if args["before"] != nil {
		to = min(integer(args, "before"), to)
	}
	if size := min(first+last, e.forge.settings.PageSize); first != 0 {
		to = min(from+size, to)
	} else {
		from = max(to-size, from)
	}
	nodes := []object(items[from:to])
	return object{
		"nodes": nodes, "edges": each(nodes, func(node object) object { return object{"node": node} }), "totalCount": len(items),
		"pageInfo": object{"hasNextPage": to < len(items), "hasPreviousPage": from > 0, "startCursor": strconv.Itoa(from), "endCursor": strconv.Itoa(to)},
	}
}
