package tour

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the chapters' code blocks from the source")

var (
	// A quotation is a block of code under a comment that names its source: a file
	// and some of its declarations, or a program to run.
	quotation = regexp.MustCompile("(?s)<!-- (\\S+): ([^>]*) -->\n```(\\w+)\n.*?```\n")
	// A link whose text is `Name`, `Type.Method` or `package.Name` must lead to where that is declared.
	link = regexp.MustCompile("\\[(?:`([A-Za-z][\\w.]*)`|[^]\n]*)\\]\\(([^)#:]+)[^):]*\\)")
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern) // it fails only on a malformed pattern
	return paths
}

// declarations maps the functions, methods (as "Type.Method") and types of some files to their text.
func declarations(t *testing.T, paths ...string) map[string]string {
	all := map[string]string{}
	for _, path := range paths {
		source := read(t, path)
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		text := func(doc *ast.CommentGroup, node ast.Node) string {
			start := node.Pos()
			if doc != nil {
				start = doc.Pos()
			}
			return source[start-file.FileStart : node.End()-file.FileStart]
		}
		for _, declaration := range file.Decls {
			switch d := declaration.(type) {
			case *ast.FuncDecl:
				if name := d.Name.Name; d.Recv != nil {
					receiver, _, _ := strings.Cut(strings.TrimPrefix(text(nil, d.Recv.List[0].Type), "*"), "[")
					all[receiver+"."+name] = text(d.Doc, d)
				} else if strings.HasPrefix(name, "Example") {
					all[name] = strings.Trim(strings.ReplaceAll(text(nil, d.Body), "\n\t", "\n"), "{}\n")
				} else {
					all[name] = text(d.Doc, d)
				}
			case *ast.GenDecl:
				for _, spec := range d.Specs {
					if spec, ok := spec.(*ast.TypeSpec); ok {
						all[spec.Name.Name] = text(d.Doc, d)
					}
				}
			}
		}
	}
	return all
}

// quote returns what belongs in a quotation's block.
func quote(t *testing.T, source, what string) string {
	if what == "go run ." { // in a module of its own, which sees only what any user's would
		run := exec.CommandContext(t.Context(), "go", "run", ".")
		run.Dir, run.Env = source, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
		output, err := run.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", source, err, output)
		}
		return string(output)
	}
	var parts []string
	for name := range strings.FieldsSeq(what) {
		text, ok := declarations(t, source)[name]
		if !ok {
			t.Fatalf("%s has no %s", source, name)
		}
		parts = append(parts, text+"\n")
	}
	return strings.Join(parts, "\n")
}

func TestChaptersQuoteTheCodeAsItIs(t *testing.T) {
	var quoted []string
	for _, chapter := range glob("*.md") {
		text := read(t, chapter)
		want := quotation.ReplaceAllStringFunc(text, func(block string) string {
			m := quotation.FindStringSubmatch(block)
			quoted = append(quoted, strings.Fields(m[2])...)
			return "<!-- " + m[1] + ": " + m[2] + " -->\n```" + m[3] + "\n" + quote(t, m[1], m[2]) + "```\n"
		})
		if strings.Contains(quotation.ReplaceAllString(text, ""), "```go") {
			t.Errorf("%s has Go code that names no source", chapter)
		}
		if want != text && !*update {
			t.Errorf("%s is out of date: run \"go test ./docs/tour -update\", then check its prose", chapter)
		} else if want != text {
			if err := os.WriteFile(chapter, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name := range declarations(t, glob("*_test.go")...) {
		if strings.HasPrefix(name, "Example") && !slices.Contains(quoted, name) {
			t.Errorf("no chapter shows %s", name)
		}
	}
}

func TestLinksLeadToWhatTheyName(t *testing.T) {
	for _, chapter := range glob("*.md") {
		for _, m := range link.FindAllStringSubmatch(quotation.ReplaceAllString(read(t, chapter), ""), -1) {
			name, files := m[1], glob(m[2])
			if files == nil {
				t.Errorf("%s: there is no %s", chapter, m[2])
			}
			if name == "" || files == nil {
				continue
			}
			folder := filepath.Dir(m[2])
			if filepath.Ext(m[2]) != ".go" {
				folder, files = m[2], glob(m[2]+"/*.go")
			}
			if _, ok := declarations(t, files...)[strings.TrimPrefix(name, filepath.Base(folder)+".")]; !ok {
				t.Errorf("%s: %s does not declare %s", chapter, m[2], name)
			}
		}
	}
}
