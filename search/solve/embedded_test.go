package solve

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/env/oddone"
	"github.com/gestalt/gestalt/env/pgm"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/env/svrt"
	"github.com/gestalt/gestalt/tensor"
)

func embedded(t *testing.T) *Contrastive {
	estimator, err := Open("", tensor.CPU{})
	if err != nil {
		t.Fatal(err)
	}
	return estimator.(*Contrastive)
}

func TestTheEmbeddedSolverAnswersEveryTask(t *testing.T) {
	const count, least = 20, 16
	solver, rng := embedded(t), rand.New(rand.NewPCG(1, 2))
	iraven := func() puzzle.Problem {
		return raven.Generate(rng, raven.Config(rng.IntN(int(raven.NumConfigs))), raven.IRAVEN).Draw()
	}
	for _, c := range []struct {
		name      string
		estimator Estimator
		next      func() puzzle.Problem
	}{
		{"I-RAVEN", solver, iraven},
		{"I-RAVEN, by drawing", ByDrawing{solver, solver.Distances}, iraven},
		{"PGM-style", solver, func() puzzle.Problem { return pgm.Matrix(rng).Draw() }},
		{"VAP-style", solver, func() puzzle.Problem { return pgm.Analogy(rng, pgm.Contrasting).Draw() }},
		{"odd one out", solver, func() puzzle.Problem { return oddone.Generate(rng, 4+rng.IntN(6)).Draw() }},
		{"SVRT problem 4", solver, func() puzzle.Problem { return svrt.Generate(rng, 4).Draw() }},
	} {
		right := 0
		for range count {
			p := c.next()
			if judgments, err := Judge(c.estimator, []puzzle.Problem{p}); err != nil {
				t.Fatal(err)
			} else if judgments[0].Answer == p.Answer {
				right++
			}
		}
		if right < least {
			t.Errorf("%s: %d of %d are right", c.name, right, count)
		}
	}
}

func TestConceptsSayWhatIsWrongAtAnyPosition(t *testing.T) {
	solver := embedded(t)
	// Shapes change from row to row, sizes stay, and each row darkens by two steps.
	var symbols []raven.Panel
	for i := range uint8(9) {
		symbols = append(symbols, raven.Panel{Slots: [raven.MaxSlots]raven.Entity{{Type: raven.Square + raven.Shape(i/3), Size: 3, Color: i/3 + i%3*2}}})
	}
	for missing, right := range symbols {
		wrong := right
		wrong.Slots[0].Color = 9
		q := Query{puzzle.Images(symbols), missing, puzzle.Images([]raven.Panel{right, wrong})}
		q.Context[missing] = nil
		terms, err := solver.ConceptScores(q)
		if err != nil {
			t.Fatal(err)
		}
		totals, objections := make([]float32, 2), make([]float32, len(terms[0]))
		for i := range objections {
			totals[0], totals[1], objections[i] = totals[0]+terms[0][i], totals[1]+terms[1][i], terms[0][i]-terms[1][i]
		}
		loudest := solver.ConceptNames()[slices.Index(objections, slices.Max(objections))]
		scores, _ := solver.LogScores([]Query{q})
		if !cmp.Equal(scores[0], totals, cmpopts.EquateApprox(0, 1e-3)) || totals[0] <= totals[1] || loudest != "colour" {
			t.Errorf("position %d: scores %v, terms that add to %v, and %s objects most", missing, scores[0], totals, loudest)
		}
	}
}

func TestADrawnShapeKeepsTheAngleOfItsOwnRow(t *testing.T) {
	solver := embedded(t)
	triangle := func(angle uint8) raven.Panel {
		return raven.Panel{Slots: [raven.MaxSlots]raven.Entity{{Type: raven.Triangle, Size: 4, Color: 5, Angle: angle}}}
	}
	var turns []raven.Panel
	for angle := range uint8(raven.NumAngles) {
		turns = append(turns, triangle(angle))
	}
	for missing := range 9 {
		var symbols []raven.Panel
		for position := range 9 {
			symbols = append(symbols, turns[(missing+3*(position/3))%len(turns)])
		}
		q := Query{puzzle.Images(symbols), missing, puzzle.Images(turns)}
		q.Context[missing] = nil
		scores, err := ByDrawing{solver, InPixels}.LogScores([]Query{q})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := slices.Index(scores[0], slices.Max(scores[0])), slices.Index(turns, symbols[missing]); got != want {
			t.Errorf("position %d: drawn at angle %d, want %d", missing, got, want)
		}
	}
}
