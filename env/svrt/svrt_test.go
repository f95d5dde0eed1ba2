package svrt

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env/internal/puzzletest"
	"github.com/gestalt/gestalt/env/puzzle"
)

func TestOnlyTheAnswerIsOfTheContextsClass(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for n := range 2 * NumProblems {
		e := Generate(rng, 1+n%NumProblems)
		for i, scene := range append(e.Context[:], e.Candidates[:]...) {
			belongs := i != len(e.Context)+1-e.Answer
			if (inClassOne(e.Problem, scene) == (e.Class == 1)) != belongs {
				t.Errorf("problem %d, class %d: scene %d is on the wrong side", e.Problem, e.Class, i)
			}
			patches := clusters(scene)
			if e.Problem == 3 && len(patches) != 2 || e.Problem != 3 && e.Problem != 11 && slices.Max(patches) > 1 {
				t.Errorf("problem %d: outlines touch in groups of %v", e.Problem, patches)
			}
		}
	}
}

func TestCandidatesHoldNoHint(t *testing.T) {
	rng, problems := rand.New(rand.NewPCG(2, 0)), make([]puzzletest.Blind, 400)
	for n := range problems {
		e := Generate(rng, 14)
		problems[n].Answer = e.Answer
		for _, scene := range e.Candidates {
			class := 0
			if inClassOne(e.Problem, scene) {
				class = 1
			}
			problems[n].Traits = append(problems[n].Traits, []int{class})
		}
	}
	puzzletest.RequireChance(t, problems)
}

func TestInkMatchesTheOfficialPictures(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 0))
	for problem := 1; problem <= NumProblems; problem++ {
		var ours []*image.Gray
		real := puzzletest.RealPanels(t, puzzle.SVRT, fmt.Sprint("avr/svrt/results_problem_", problem), 40)
		for i := range real {
			ours = append(ours, NewScene(rng, problem, i%2).Image())
		}
		ratio := puzzletest.MeanInk(ours) / puzzletest.MeanInk(real)
		if t.Logf("problem %d has %.2f times the official ink", problem, ratio); math.Abs(ratio-1) > 0.2 {
			t.Fail()
		}
	}
}

func BenchmarkPanel(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	for i := 0; b.Loop(); i++ {
		NewScene(rng, 1+i/2%NumProblems, i%2).Image()
	}
}
