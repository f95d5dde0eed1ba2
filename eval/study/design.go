// Package study runs the human study of GAG MCTS (its section 5.3). People see a
// description and two tangrams, one composed for it and one that a person gave
// that description, and choose the better match without knowing which is which.
//
// A study is a folder: [Create] writes its pairs, and [Open] collects its answers.
package study

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/search/compose"
)

// The files of a study's folder.
const (
	PairsFile   = "pairs.json"
	AnswersFile = "answers.jsonl"
)

type design struct {
	Seed  uint64 `json:"seed"`
	Pairs []pair `json:"pairs"`
}

type pair struct {
	Prompt    string `json:"prompt"`
	Source    string `json:"source"` // the ID of the human figure
	Generated Shape  `json:"generated"`
	Human     Shape  `json:"human"`
}

// A Shape is the corners of a figure's pieces, in a unit square about the origin.
type Shape [][][2]float64

// shapeOf leaves out what could tell where a figure came from: its place, its
// scale and the order of its pieces.
func shapeOf(l env.Layout) (shape Shape) {
	figure := env.Normalize(l)
	slices.SortFunc(figure, func(p, q env.Piece) int {
		return cmp.Or(cmp.Compare(p.Kind, q.Kind), cmp.Compare(p.Center().X, q.Center().X))
	})
	for _, piece := range figure {
		var corners [][2]float64
		for _, c := range piece.Corners() {
			corners = append(corners, [2]float64{math.Round(c.X*1e3) / 1e3, math.Round(c.Y*1e3) / 1e3})
		}
		shape = append(shape, corners)
	}
	return shape
}

// Create starts a study of so many pairs in a folder that has none. Each pair is
// a different example, one of its labels that the model can read, and the
// model's figure for that label. The model should not have trained on the examples.
func Create(ctx context.Context, dir string, m *compose.Model, examples []kilogram.Example, pairs int, seed uint64) error {
	for _, name := range []string{PairsFile, AnswersFile} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s: already has a study's %s", dir, name)
		}
	}
	d, rng := design{Seed: seed}, rand.New(rand.NewPCG(seed, 0))
	for _, i := range rng.Perm(len(examples)) {
		labels := slices.DeleteFunc(examples[i].Names(), func(label string) bool {
			_, err := m.Reward.Prompt.Check(label)
			return err != nil
		})
		if len(labels) > 0 {
			d.Pairs = append(d.Pairs, pair{Prompt: labels[rng.IntN(len(labels))], Source: examples[i].ID, Human: shapeOf(examples[i].Figure)})
		}
	}
	if pairs < 1 || pairs > len(d.Pairs) {
		return fmt.Errorf("cannot make %d pairs: the model can read a label of %d figures", pairs, len(d.Pairs))
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	d.Pairs = d.Pairs[:pairs]
	for i, p := range d.Pairs {
		figures, err := m.Compose(ctx, p.Prompt, 1, rng)
		if err != nil {
			return err
		}
		d.Pairs[i].Generated = shapeOf(figures[0].Final)
	}
	content, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(dir, PairsFile), content)
}
