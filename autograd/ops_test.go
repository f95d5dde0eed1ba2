package autograd_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

// eachRow runs a test on every path, for all rows but those named.
func eachRow(t *testing.T, test func(*testing.T, row), except ...string) {
	reference.OnEveryPath(t, func(t *testing.T) {
		for _, r := range table {
			if !slices.Contains(except, r.name) {
				t.Run(r.name, func(t *testing.T) { test(t, r) })
			}
		}
	})
}

func TestOpsMatchPyTorch(t *testing.T) {
	file := reference.Open(t, "ops")
	eachRow(t, func(t *testing.T, r row) {
		want := outcome{value: file.Tensor(r.name)}
		for i := range r.shapes {
			want.grads = append(want.grads, file.Tensor(fmt.Sprint(r.name, "/", i)))
		}
		r.op.outcome(waves(r.shapes), 1).expect(t, "training", want)
		reference.Close(t, "inference", r.op.apply(dirtyTape(Infer), waves(r.shapes)).Value(), want.value, reference.Tolerance)
	}, "Dropout") // PyTorch draws another mask
}

func TestOpsMatchFiniteDifferences(t *testing.T) {
	eachRow(t, func(t *testing.T, r row) { r.op.expectSlopes(t, waves(r.shapes)) },
		"StraightThrough", "Detach") // their gradients are false on purpose
}

func TestOpsAddToExistingGradients(t *testing.T) {
	eachRow(t, func(t *testing.T, r row) {
		r.op.outcome(waves(r.shapes), 2).expect(t, "in halves", r.op.outcome(waves(r.shapes), 1))
	})
}

func TestOpsTakeConstants(t *testing.T) {
	eachRow(t, func(t *testing.T, r row) {
		want := r.op.outcome(waves(r.shapes), 1)
		for i := range r.shapes {
			got := op(func(x vars) *Var {
				for j := range x {
					if j != i {
						x[j] = x[j].Detach()
					}
				}
				return r.op(x)
			}).outcome(waves(r.shapes), 1)
			reference.Close(t, fmt.Sprint("gradient ", i), got.grads[i], want.grads[i], reference.Tolerance)
		}
	})
}

// layouts give views of a shape that are not contiguous, with NaN in any gaps.
var layouts = map[string]func(tensor.Shape) *tensor.Tensor{
	"padded rows": func(s tensor.Shape) *tensor.Tensor { return nans(s.With(-1, s[len(s)-1]+3)).Narrow(-1, 2, s[len(s)-1]) },
	"transposed":  func(s tensor.Shape) *tensor.Tensor { return swapped(s, max(0, len(s)-2)) },
	"reversed":    func(s tensor.Shape) *tensor.Tensor { return swapped(s, 0) },
}

func nans(shape tensor.Shape) *tensor.Tensor {
	x := tensor.New(cpu, tensor.Float32, shape...)
	cpu.Fill(x, float32(math.NaN()))
	return x
}

func swapped(s tensor.Shape, axis int) *tensor.Tensor {
	return nans(s.With(axis, s[len(s)-1]).With(-1, s[axis])).Transpose(axis, -1)
}

func TestOpsTakeAnyView(t *testing.T) {
	eachRow(t, func(t *testing.T, r row) {
		want := r.op.outcome(waves(r.shapes), 1)
		for name, layout := range layouts {
			inputs := waves(r.shapes)
			for i, x := range inputs {
				if x.Rank() > 0 {
					inputs[i] = layout(x.Shape()).SetFloats(x.Floats())
				}
			}
			r.op.outcome(inputs, 1).expect(t, name, want)
		}
	})
}

func TestEveryOpHasARow(t *testing.T) {
	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	var ops, rows []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		startsWithVar := func(fields *ast.FieldList) bool {
			return fields != nil && types.ExprString(fields.List[0].Type) == "*Var"
		}
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Name.IsExported() && startsWithVar(f.Type.Results) && (f.Recv == nil || startsWithVar(f.Recv)) {
				ops = append(ops, f.Name.Name)
			}
		}
	}
	for _, r := range table {
		name, _, _ := strings.Cut(r.name, "/")
		rows = append(rows, name)
	}
	slices.Sort(ops)
	slices.Sort(rows)
	if rows = slices.Compact(rows); !slices.Equal(ops, rows) {
		t.Errorf("the package has the ops\n%v\nbut the table has\n%v", ops, rows)
	}
}
