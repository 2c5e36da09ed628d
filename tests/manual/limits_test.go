package manual

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// units are what a figure is multiplied by. Any other word after a figure only says what is counted.
var units = map[string]int64{
	"KB": 1 << 10, "MB": 1 << 20, "seconds": int64(time.Second), "minutes": int64(time.Minute), "days": int64(24 * time.Hour),
}

// In the reference's template, a limit is written as `10 MB{{/* material.maxImageBytes */}}`.
func TestTheReferenceStatesTheLimitsOfTheCode(t *testing.T) {
	t.Parallel()
	template := pages(t, referenceTemplate)[0].text
	limit := regexp.MustCompile(`(\d[\d,]*)(?: (\w+))?\{\{/\* ([a-z/]+)\.(\w+) \*/\}\}`)
	for _, match := range limit.FindAllStringSubmatch(template, -1) {
		stated, _ := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 64)
		stated *= max(1, units[match[2]])
		if actual, _ := constant.Int64Val(constantValue(t, match[3], match[4])); stated != actual {
			t.Errorf("%s is %d, but the code has %d", match[0], stated, actual)
		}
	}
	_, limits, found := strings.Cut(limit.ReplaceAllString(template, ""), "\n## Limits\n")
	if !found {
		t.Fatal("the reference has no limits")
	}
	for _, row := range matches(regexp.MustCompile(`(?m)^(\|.*\b\d.*)$`), limits) {
		t.Errorf("a figure names no constant: %s", row)
	}
}

// constantValue reads a constant from the source of a package under helper/internal, since most are not exported.
func constantValue(t *testing.T, pkg, name string) constant.Value {
	t.Helper()
	if pkg == "time" {
		return constant.MakeInt64(int64(map[string]time.Duration{"Second": time.Second, "Minute": time.Minute, "Hour": time.Hour}[name]))
	}
	declaration := regexp.MustCompile(`(?m)^(?:const |\t)` + name + ` += (.+)$`)
	for _, file := range pages(t, path.Join("helper/internal", pkg, "*.go")) {
		if match := declaration.FindStringSubmatch(file.text); match != nil {
			expr, err := parser.ParseExpr(match[1])
			if err != nil {
				t.Fatalf("%s.%s: %v", pkg, name, err)
			}
			return evaluate(t, pkg, expr)
		}
	}
	t.Fatalf("there is no constant %s.%s", pkg, name)
	return nil
}

func evaluate(t *testing.T, pkg string, expr ast.Expr) constant.Value {
	t.Helper()
	switch e := expr.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.Ident:
		return constantValue(t, pkg, e.Name)
	case *ast.SelectorExpr:
		if other, ok := e.X.(*ast.Ident); ok {
			return constantValue(t, other.Name, e.Sel.Name)
		}
	case *ast.BinaryExpr:
		x, y := evaluate(t, pkg, e.X), evaluate(t, pkg, e.Y)
		if e.Op == token.SHL {
			bits, _ := constant.Uint64Val(y)
			return constant.Shift(x, e.Op, uint(bits))
		}
		return constant.BinaryOp(x, e.Op, y)
	}
	t.Fatalf("cannot evaluate a %T in package %s", expr, pkg)
	return nil
}
