// Package kilogramtest makes a small stand-in for KiloGram, whose own files may
// not be redistributed.
package kilogramtest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"testing/fstest"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
)

var names = []string{"swan", "cat", "house", "boat", "tree", "runner", "fish", "candle", "fox", "bridge"}

// Folder writes ten random figures, each with a name of its own, of which the
// first is "swan". Every split but the dense one holds all ten, so a model that
// has learned them by heart wins every game.
func Folder(t testing.TB) string {
	t.Helper()
	files, labels, rng := fstest.MapFS{}, map[string][]map[string]string{}, rand.New(rand.NewPCG(1, 2))
	for _, name := range names {
		files["data/tangrams-svg/"+name+".svg"] = randomDrawing(rng)
		labels[name] = []map[string]string{{"whole": "A " + name}, {"whole": "small " + name}}
	}
	annotations, _ := json.Marshal(labels) // strings cannot fail
	split, _ := json.Marshal(map[string][]string{"train": names, "development": names, "heldout": names, "dense": {}})
	files["data/full.json"] = &fstest.MapFile{Data: annotations}
	files["models/preprocessing/model_inputs/data_split.json"] = &fstest.MapFile{Data: split}
	return write(t, files)
}

// Own writes a folder of someone's own drawings: a random figure for each name, and a table of labels.
func Own(t testing.TB, table string, names ...string) string {
	t.Helper()
	files, rng := fstest.MapFS{"labels.csv": {Data: []byte(table)}}, rand.New(rand.NewPCG(1, 2))
	for _, name := range names {
		files[name+".svg"] = randomDrawing(rng)
	}
	return write(t, files)
}

func randomDrawing(rng *rand.Rand) *fstest.MapFile {
	svg := []byte("<svg>")
	for i, piece := range env.FigureOf(env.PlayRandom(tangram.New(), rng)) {
		svg = fmt.Appendf(svg, `<polygon id="%d" points="`, i+1)
		for _, corner := range piece.Corners() {
			svg = fmt.Appendf(svg, "%f,%f ", corner.X, corner.Y)
		}
		svg = append(svg, `"/>`...)
	}
	return &fstest.MapFile{Data: append(svg, "</svg>"...)}
}

func write(t testing.TB, files fstest.MapFS) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}
