package datasets

import (
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env/oddone"
	"github.com/gestalt/gestalt/env/pgm"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/env/svrt"
)

// A Set names a kind of dataset.
type Set string

// The sets. PGM and VAP are imitations: see package pgm.
const (
	RAVEN     Set = "raven"
	IRAVEN    Set = "iraven"
	RAVENFair Set = "ravenfair"
	PGM       Set = "pgm"
	VAP       Set = "vap"
	OddOneOut Set = "odd"
	SVRT      Set = "svrt"
)

// A file is one problem or picture, not yet drawn.
type file struct {
	path   string // within the dataset, with slashes
	write  func(io.Writer) error
	answer int // if the set keeps its answers apart
}

var sets = map[Set]struct {
	contents string
	file     func(rng *rand.Rand, i, count int) file
}{
	RAVEN:     {"matrices with RAVEN's candidates", ravenFile(raven.RAVEN)},
	IRAVEN:    {"matrices with I-RAVEN's candidates", ravenFile(raven.IRAVEN)},
	RAVENFair: {"matrices with RAVEN-FAIR's candidates", ravenFile(raven.RAVENFair)},
	PGM:       {"PGM-style matrices (an imitation, not PGM)", matrixFile},
	VAP:       {"VAP-style analogies (an imitation, not VAP)", analogyFile},
	OddOneOut: {"odd-one-out problems like G1-set's", stripFile},
	SVRT:      {"pictures of the SVRT problems", sceneFile},
}

// Contents says in a few words what the set's files hold.
func (s Set) Contents() string { return sets[s].contents }

// split divides problems as RAVEN does.
func split(k int) puzzle.Split {
	switch {
	case k%10 < 6:
		return puzzle.Train
	case k%10 < 8:
		return puzzle.Validation
	}
	return puzzle.Test
}

func ravenFile(scheme raven.Scheme) func(*rand.Rand, int, int) file {
	return func(rng *rand.Rand, i, _ int) file {
		config, k := raven.Config(i%int(raven.NumConfigs)), i/int(raven.NumConfigs)
		return file{path: fmt.Sprintf("%s/RAVEN_%d_%s.npz", config, k, split(k)), write: raven.Generate(rng, config, scheme).WriteNPZ}
	}
}

// The regime is "neutral" because no rule or value is held out of any split.

func matrixFile(rng *rand.Rand, i, _ int) file {
	return file{path: fmt.Sprintf("neutral/PGM_neutral_%s_%d.npz", split(i), i), write: pgm.Matrix(rng).WriteNPZ}
}

func analogyFile(rng *rand.Rand, i, _ int) file {
	scheme := []pgm.Scheme{pgm.Contrasting, pgm.Normal}[i%2]
	return file{path: fmt.Sprintf("neutral/analogy_neutral_%s_%s_%d.npz", split(i), scheme, i), write: pgm.Analogy(rng, scheme).WriteNPZ}
}

// stripFile has four figures in the first half of the set and five in the second.
func stripFile(rng *rand.Rand, i, count int) file {
	p := oddone.Generate(rng, 4+2*i/count)
	digits := max(4, len(fmt.Sprint(count-1))) // so that any program sorts the names in order
	return file{fmt.Sprintf("%0*d.png", digits, i), p.Draw().WriteStrip, p.Answer}
}

func sceneFile(rng *rand.Rand, i, _ int) file {
	class, problem, k := i%2, 1+i/2%svrt.NumProblems, i/(2*svrt.NumProblems)
	return file{path: fmt.Sprintf("results_problem_%d/sample_%d_%04d.png", problem, class, k), write: func(w io.Writer) error {
		grey := svrt.NewScene(rng, problem, class).Image()
		rgb := image.NewRGBA(grey.Rect)
		draw.Draw(rgb, rgb.Rect, grey, image.Point{}, draw.Src)
		return png.Encode(w, rgb)
	}}
}

// Sample generates one puzzle of a task, to look at.
func Sample(task puzzle.Task, rng *rand.Rand) puzzle.Problem {
	switch task {
	case puzzle.Analogy:
		return pgm.Analogy(rng, pgm.Contrasting).Draw()
	case puzzle.OddOneOut:
		return oddone.Generate(rng, 4+rng.IntN(2)).Draw()
	case puzzle.SVRT:
		return svrt.Generate(rng, 1+rng.IntN(svrt.NumProblems)).Draw()
	}
	return raven.Generate(rng, raven.Config(rng.IntN(int(raven.NumConfigs))), raven.IRAVEN).Draw()
}
