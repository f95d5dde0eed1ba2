// Package kilogram reads KiloGram (Ji et al., EMNLP 2022): 1,013 tangram
// figures, each named by about ten crowd workers. Its images are for education
// and research only.
package kilogram

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/internal/textfile"
)

// Example is a figure with its labels.
type Example struct {
	ID string
	Drawing
	Labels []Label
}

// Names returns what each person called the whole figure.
func (e Example) Names() []string {
	names := make([]string, len(e.Labels))
	for i, label := range e.Labels {
		names[i] = label.Whole
	}
	return names
}

// Dataset is the official split.
type Dataset struct {
	Train, Development, Heldout, Dense []Example
}

// All returns the examples of every split.
func (d *Dataset) All() []Example { return slices.Concat(d.Train, d.Development, d.Heldout, d.Dense) }

// Where a checkout keeps things.
const (
	splitFile     = "models/preprocessing/model_inputs/data_split.json"
	labelFile     = "data/full.json"
	drawingFolder = "dataset/tangrams-svg"
)

// duplicates are still named in the split, though their drawings were withdrawn.
var duplicates = []string{"page6-51", "page6-66", "page4-170"}

// Load reads a checkout of github.com/lil-lab/kilogram, with the annotations in
// dataset/full.json or, as in older versions, data/full.json. It also reads a
// folder of other drawings, which a labels.csv beside them names.
func Load(dir string) (*Dataset, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	if _, err := locate(dir, ownLabels); err == nil {
		return loadOwn(dir)
	}
	labelPath, err := locate(dir, "dataset/full.json", labelFile)
	if err != nil {
		return nil, fmt.Errorf("%w; a folder of your own drawings needs a %s", err, ownLabels)
	}
	svgDir, err := locate(dir, drawingFolder, "data/tangrams-svg")
	if err != nil {
		return nil, err
	}
	annotated, err := readFile(labelPath, parseTable[annotations]("annotations"))
	if err != nil {
		return nil, err
	}
	splitPath := filepath.Join(dir, filepath.FromSlash(splitFile))
	splits, err := readFile(splitPath, parseTable[[]string]("split"))
	if err != nil {
		return nil, err
	}

	var d Dataset
	for _, split := range []struct {
		name     string
		examples *[]Example
	}{{"train", &d.Train}, {"development", &d.Development}, {"heldout", &d.Heldout}, {"dense", &d.Dense}} {
		ids, ok := splits[split.name]
		if !ok {
			return nil, fmt.Errorf("%s: no %q split", splitPath, split.name)
		}
		for _, id := range ids {
			if slices.Contains(duplicates, id) {
				continue
			}
			svgPath := filepath.Join(svgDir, id+".svg")
			drawing, err := ReadSVG(svgPath)
			if err != nil {
				return nil, err
			}
			labels, err := annotated[id].labels(drawing.PieceIDs)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", svgPath, err)
			} else if len(labels) == 0 {
				return nil, fmt.Errorf("%s: no labels for %q", labelPath, id)
			}
			*split.examples = append(*split.examples, Example{id, drawing, labels})
		}
	}
	return &d, nil
}

// Snap returns the legal figure nearest to each example, using every core.
func Snap(examples []Example) []tangram.Snapped {
	snapped := make([]tangram.Snapped, len(examples))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, e := range examples {
		workers.Go(func() error {
			snapped[i] = tangram.Snap(e.Figure)
			return nil
		})
	}
	_ = workers.Wait() // none fails
	return snapped
}

// locate returns the first of some paths under dir that exists.
func locate(dir string, paths ...string) (string, error) {
	for _, path := range paths {
		full := filepath.Join(dir, filepath.FromSlash(path))
		if _, err := os.Stat(full); err == nil {
			return full, nil
		}
	}
	return "", fmt.Errorf("%s: not a KiloGram folder: it has no %s", dir, strings.Join(paths, " or "))
}

// readFile parses a text file, and names it in any error.
func readFile[T Drawing | map[string]annotations | map[string][]string](path string, parse func([]byte) (T, error)) (value T, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return value, err
	}
	if value, err = parse(text); err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}
