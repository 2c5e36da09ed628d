package library

import (
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const publicPackage = "claude-council/helper/council"

// TestEveryTypeHasAPublicName walks all that the package hands to a caller, who cannot import what is internal.
func TestEveryTypeHasAPublicName(t *testing.T) {
	scope := load(t).Scope()
	w := walker{t: t, public: map[types.Type]bool{}, seen: map[types.Type]bool{}}
	for _, name := range scope.Names() {
		if typeName, ok := scope.Lookup(name).(*types.TypeName); ok && ast.IsExported(name) {
			w.public[types.Unalias(typeName.Type())] = true
		}
	}
	for _, name := range scope.Names() {
		if ast.IsExported(name) {
			w.walk(scope.Lookup(name).Type(), name)
		}
	}
	if len(w.seen) < 50 {
		t.Errorf("the walk met only %d types", len(w.seen))
	}
}

func load(t *testing.T) *types.Package {
	t.Helper()
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	}).Import(publicPackage)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

type walker struct {
	t            *testing.T
	public, seen map[types.Type]bool
}

func (w walker) walk(typ types.Type, via string) {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		w.named(typ, via)
	case *types.Struct:
		w.variables(typ.Fields(), via)
	case *types.Signature:
		for _, tuple := range []*types.Tuple{typ.Params(), typ.Results()} {
			for v := range tuple.Variables() {
				w.walk(v.Type(), via)
			}
		}
	case *types.Interface:
		for method := range typ.Methods() {
			w.walk(method.Type(), via+"."+method.Name())
		}
	case *types.Map:
		w.walk(typ.Key(), via)
		w.walk(typ.Elem(), via)
	case interface{ Elem() types.Type }:
		w.walk(typ.Elem(), via)
	}
}

func (w walker) variables(fields func(func(*types.Var) bool), via string) {
	for field := range fields {
		if field.Exported() {
			w.walk(field.Type(), via+"."+field.Name())
		}
	}
}

func (w walker) named(typ *types.Named, via string) {
	pkg := typ.Obj().Pkg()
	if w.seen[typ] || pkg == nil || !strings.HasPrefix(pkg.Path(), "claude-council/") {
		return
	}
	if w.seen[typ] = true; !w.public[typ] {
		w.t.Errorf("%s.%s, reached by %s, needs an alias in helper/council", pkg.Name(), typ.Obj().Name(), via)
	}
	w.walk(typ.Underlying(), via)
	// The methods of an aliased type serve the helper, and are not part of the promise.
	for method := range typ.Methods() {
		if method.Exported() && pkg.Path() == publicPackage {
			w.walk(method.Type(), via+"."+method.Name())
		}
	}
}
