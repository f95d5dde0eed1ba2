package reasoning

import (
	"image"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/pgm"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/internal/memory"
	"github.com/gestalt/gestalt/train"
)

// solvedMatrices is all that the paper's methods learn from: matrices with their
// answers in place, and no wrong candidates. They are generated, unless there are files.
type solvedMatrices struct {
	*data
	pgmShare float64
	// The indices of the files that are not PGM's, and of those that are.
	families [2][]int
}

func openSolved(o train.Options, side int, pgmShare float64) (s solvedMatrices, err error) {
	if s.data, err = openData(o, side); err != nil {
		return s, err
	}
	for i, file := range s.files.Files {
		family := 0
		if file.IsPGM() {
			family = 1
		}
		s.families[family] = append(s.families[family], i)
	}
	s.pgmShare = pgmShare
	return s, nil
}

// A solvedMatrix paints its nine panels on demand.
type solvedMatrix struct {
	// paint writes a panel's ink. Upright removes the rotation of its shapes, where that is known.
	paint func(ink []float32, panel int, upright bool)
	// rowsCommute says that the rules hold for the rows in any order.
	rowsCommute bool
}

func (s solvedMatrices) random(rng *rand.Rand) (solvedMatrix, error) {
	pictures := func(panel func(i int) *image.Gray) solvedMatrix {
		return solvedMatrix{paint: func(ink []float32, i int, _ bool) { puzzle.Ink(ink, s.side, panel(i)) }}
	}
	wantPGM := rng.Float64() < s.pgmShare
	if s.painter == nil {
		family := s.families[0]
		if len(family) == 0 || wantPGM && len(s.families[1]) > 0 {
			family = s.families[1]
		}
		p, err := s.files.Load(family[rng.IntN(len(family))])
		return pictures(func(i int) *image.Gray { return complete(p.Context, p.Candidates[p.Answer])[i] }), err
	}
	if wantPGM {
		p := pgm.Matrix(rng)
		return pictures(func(i int) *image.Gray { return complete(p.Context, p.Candidates[p.Answer])[i].Image() }), nil
	}
	p := raven.Generate(rng, raven.Config(rng.IntN(int(raven.NumConfigs))), raven.RAVEN)
	panels := complete(p.Context[:], p.Candidates[p.Answer])
	return solvedMatrix{rowsCommute: true, paint: func(ink []float32, i int, upright bool) {
		if upright {
			s.painter.Ink(ink, panels[i].Unrotated())
		} else {
			s.painter.Ink(ink, panels[i])
		}
	}}, nil
}

func complete[Panel *image.Gray | raven.Panel | pgm.Panel](context []Panel, answer Panel) []Panel {
	return append(slices.Clip(context), answer)
}

// paintTo adds the ink of some of the panels to pixels.
func (m solvedMatrix) paintTo(pixels []float32, side int, upright bool, first, count int) []float32 {
	for panel := first; panel < first+count; panel++ {
		end := len(pixels) + side*side
		pixels = memory.Grow(pixels, side*side)[:end]
		m.paint(pixels[end-side*side:], panel, upright)
	}
	return pixels
}
