package kilogram

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
)

// square is the classic square, with each piece brought there in another way.
const square = `<svg xmlns="http://www.w3.org/2000/svg">
<polygon id="7" points="0,0 4,0 2,2"/>
<polygon id="6" points="0 0 4 0 2 2" transform="matrix(0, 1, 1, 0, 0, 0)"/>
<g transform="translate(4 4)"><polygon id="5" points="0,0 1,0 0,1" transform="scale(-2)"/></g>
<polygon id="4" points="0,0 2,0 1,1" transform="rotate(90 2 2)"/>
<polygon id="3" points="1,3 2,2 3,3 1,3"/>
<polygon id="2" points="0,2 1,1 2,2 1,3" transform="translate(2)"/>
<polygon id="1" points="4,4 4,3 6,3 6,4" transform="skewX(-45)"/>
<defs><clipPath><polygon points="0,0 9,0 0,9"/><path/></clipPath></defs>
<rect width="100%" height="100%" fill="none"/><style>polygon{fill:red}</style>
</svg>`

const (
	svgPath   = "dataset/tangrams-svg/box.svg"
	splitPath = "models/preprocessing/model_inputs/data_split.json"
	oldLabels = `{"box": [{"whole": " A Café-Box! ", "piece": {"7": "Lid", "1": "base"}}, {"whole": "?"}]}`
	newLabels = `{"box": {"snd": 1, "annotations": [{"whole": {"wholeAnnotation": "a cafe box"}, "part": {"7": "lid", "1": "base"}}]}}`
)

// folder writes a small dataset with some files changed, or left out if empty.
func folder(t *testing.T, changes map[string]string) string {
	files := map[string]string{
		svgPath:          square,
		splitPath:        `{"train": ["box", "page6-51"], "development": [], "heldout": [], "dense": []}`,
		"data/full.json": oldLabels,
	}
	maps.Copy(files, changes)
	tree, dir := fstest.MapFS{}, t.TempDir()
	for path, text := range files {
		if text != "" {
			tree[path] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestLoadReadsBothSchemas(t *testing.T) {
	for _, changes := range []map[string]string{nil, {"data/full.json": "", "dataset/full.json": "\ufeff" + newLabels}} {
		d, err := Load(folder(t, changes))
		if err != nil || len(d.All()) != 1 {
			t.Fatalf("want one example; %v", err)
		}
		box := d.Train[0]
		if diff := cmp.Diff([]Label{{"a cafe box", [7]string{0: "lid", 6: "base"}}}, box.Labels); diff != "" {
			t.Errorf("labels (-want +got):\n%s", diff)
		}
		for i, want := range []int{
			tangram.LargeTriangle, tangram.LargeTriangle, tangram.MediumTriangle,
			tangram.SmallTriangle, tangram.SmallTriangle, tangram.Square, tangram.Parallelogram,
		} {
			if got := box.Figure[i].Kind; got != want {
				t.Errorf("piece %d is a %s", i, tangram.KindName(got))
			}
		}
		whole := env.Figure{env.Bounds(box.Figure).Piece(0)}
		if iou := env.IoU(box.Figure, whole); iou < 1-1e-9 || !Snap(d.Train)[0].Exact() {
			t.Errorf("the pieces make %g of a square, or do not snap exactly", iou)
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for _, c := range []struct{ path, text, cause string }{
		{"data/full.json", "", "not a KiloGram folder"},
		{"data/full.json", oldLabels[:30], "unexpected end"},
		{"data/full.json", `{"box": ["x"]}`, "not KiloGram's annotations"},
		{"data/full.json", "{\n\"box\": [],}", "line 2: invalid character '}'"},
		{"data/full.json", `{}`, `no labels for "box"`},
		{splitPath, `{"train": []}`, `no "development" split`},
		{splitPath, `[1]`, "not KiloGram's split"},
		{svgPath, square[:90], "unexpected EOF"},
		{svgPath, "words", "not an SVG file"},
		{svgPath, "<svg/>", "0 polygons"},
		{svgPath, strings.Replace(square, "0,0 4,0", "0,0 4", 1), "not pairs of numbers"},
		{svgPath, strings.Replace(square, "0,0 4,0", "0,0 NaN,0", 1), "not pairs of numbers"},
		{svgPath, "<html>" + square + "</html>", "not an SVG file"},
		{svgPath, strings.Replace(square, "scale", "spin", 1), `transform "spin(-2)"`},
		{svgPath, strings.Replace(square, "scale(-2)", "scale(-2", 1), `transform "scale(-2"`},
		{svgPath, strings.Replace(square, `transform="translate(2)"`, `style="transform: translate(2px)"`, 1), `style "transform:"`},
		{svgPath, strings.Replace(square, "<g ", `<style>g{rotate:9deg}</style><g `, 1), `style "rotate:"`},
		{svgPath, strings.Replace(square, "<g ", `<g display="none" `, 1), `style "display:none"`},
		{svgPath, strings.Replace(square, "<g ", `<g transform-origin="2 2" `, 1), "transform-origin"},
		{svgPath, strings.Replace(square, "<g ", `<svg x="9"/><g `, 1), "one <svg> inside another"},
		{svgPath, strings.Replace(square, "<g ", `<circle r="9"/><g `, 1), "cannot read a <circle>"},
		{svgPath, strings.Replace(square, "<g ", `<path d="M0 0H9V9Z"/><g `, 1), "8 polygons"},
		{svgPath, strings.Replace(square, "<g ", `<path d="M0 0H9A5 5 0 0 1 0 0"/><g `, 1), "must have straight sides"},
		{svgPath, strings.Replace(square, "<g ", `<path d="M0 0H9C9 5 0 5 0 0"/><g `, 1), "is curved"},
		{svgPath, strings.Replace(square, "<g ", `<path d="Z"/><g `, 1), "does not begin with a move"},
		{svgPath, strings.Replace(square, "<g ", `<rect width="1cm"/><g `, 1), `width of a <rect> is "1cm"`},
		{svgPath, strings.Replace(square, "<g ", `<path d="M0 0`+strings.Repeat("h1", maxOutlineBytes)+`"/><g `, 1), "over the limit"},
		{svgPath, strings.Replace(square, "<g ", strings.Repeat(`<path d="M0 0H9V9Z"/>`, maxShapes)+"<g ", 1), "over 100 shapes"},
		{svgPath, strings.Replace(square, `id="7"`, `id="path7"`, 1), `no piece has the id "7"`},
		{svgPath, strings.Replace(square, "0,0 4,0 2,2", "0,0 40,0 2,2", 1), "out of proportion"},
		{svgPath, strings.Replace(square, "4,4 4,3 6,3 6,4", "4,4 4,3 8,3 4.5,3.4", 1), "polygon 7 is not convex"},
	} {
		_, err := Load(folder(t, map[string]string{c.path: c.text}))
		if got := fmt.Sprint(err); !strings.Contains(got, filepath.Base(c.path)) || !strings.Contains(got, c.cause) || strings.Contains(got, "\n") {
			t.Errorf("got %q, want one line with %s and %q", got, c.path, c.cause)
		}
	}
}
