// Package internal_test holds the rules that span the module.
package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/gestalt/gestalt/"

// tiers lists the packages from the bottom up. Each imports only from its own
// tier and those below. A subpackage is in its parent's tier unless it is named.
var tiers = [][]string{
	{"env", "search"},
	{"kernels"}, {"tensor"}, {"cuda"}, {"autograd"}, {"nn"}, {"search/compose", "search/solve"}, {"eval"}, {"train"}, {"cmd"},
}

var (
	engine          = []string{"kernels", "tensor", "autograd"}
	engineLibraries = []string{"gonum.org/v1/gonum", "github.com/klauspost/cpuid/v2", "golang.org/x/sys"}
)

func under(name string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(name+"/", root+"/") })
}

// tier is -1 for a package that is in none.
func tier(name string) int {
	for i, roots := range slices.Backward(tiers) {
		if under(name, roots...) {
			return i
		}
	}
	return -1
}

func allowed(from, to string) bool {
	own, ours := strings.CutPrefix(to, module)
	switch first, _, _ := strings.Cut(to, "/"); {
	case !ours:
		return !under(from, engine...) || !strings.Contains(first, ".") || under(to, engineLibraries...)
	case under(from, engine...) && !under(own, engine...) && own != "internal/memory":
		return false
	}
	return tier(from) < 0 || tier(own) <= tier(from)
}

// moduleImports maps each package to what it imports outside tests, under any build tags.
func moduleImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if _, err := os.Stat(path.Join("..", name, "go.mod")); name != "." && (err == nil || entry.IsDir() && entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imports[path.Dir(name)] = append(imports[path.Dir(name)], strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	})
	if err != nil || !slices.Contains(imports["tensor"], module+"kernels") {
		t.Fatalf("cannot read the module: %v", err)
	}
	return imports
}

func TestImportsRunOneWay(t *testing.T) {
	imports := moduleImports(t)
	for from, direct := range imports {
		reached := slices.Clone(direct)
		for i := 0; i < len(reached); i++ {
			to := reached[i]
			if !allowed(from, to) {
				t.Errorf("%s depends on %s", from, to)
			}
			// A package outside the tiers must not serve as a way round them.
			if own, ours := strings.CutPrefix(to, module); ours && tier(own) < 0 {
				reached = append(reached, slices.DeleteFunc(slices.Clone(imports[own]), func(next string) bool { return slices.Contains(reached, next) })...)
			}
		}
	}
}

// Loading the plotting library's fonts would slow every command's start.
func TestOnlyTrainingImportsPlots(t *testing.T) {
	imports, reached := moduleImports(t), []string{module + "cmd/gestalt"}
	for i := 0; i < len(reached); i++ {
		for _, to := range imports[strings.TrimPrefix(reached[i], module)] {
			if under(to, "gonum.org/v1/plot") {
				t.Errorf("gestalt imports %s through %s", to, reached[i])
			} else if strings.HasPrefix(to, module) && !slices.Contains(reached, to) {
				reached = append(reached, to)
			}
		}
	}
}

func TestTheImportRuleRefusesWrongWays(t *testing.T) {
	for from, to := range map[string]string{
		"env/tangram": module + "kernels", "search": module + "search/solve", "nn/vit": module + "train",
		"eval": module + "train/ucgs", "kernels": module + "env", "cuda": module + "autograd", "tensor": "golang.org/x/image/draw",
	} {
		if allowed(from, to) {
			t.Errorf("%s may import %s", from, to)
		}
	}
}
