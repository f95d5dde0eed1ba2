package oddone

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env/internal/puzzletest"
	"github.com/gestalt/gestalt/env/puzzle"
)

func traits(f Figure) []int { return []int{int(f.Shape), f.Size, f.Shade, f.Angle} }

// singledOut lists the features on which all the figures agree but the i-th.
func singledOut(figures []Figure, i int) (features []Feature) {
	others := slices.Delete(slices.Clone(figures), i, i+1)
	for feature, common := range traits(others[0]) {
		if traits(figures[i])[feature] != common && !slices.ContainsFunc(others, func(f Figure) bool { return traits(f)[feature] != common }) {
			features = append(features, Feature(feature))
		}
	}
	return features
}

func TestOnlyTheAnswerIsOdd(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for n := range 2100 {
		p := Generate(rng, puzzle.MinFigures+n%7)
		for i := range p.Figures {
			var want []Feature
			if i == p.Answer {
				want = slices.Sorted(slices.Values(p.Shared))
			}
			if got := singledOut(p.Figures, i); !slices.Equal(got, want) || len(p.Shared) == 0 {
				t.Fatalf("figure %d is odd by %v in %+v", i, got, p)
			}
		}
		if odd := p.Figures[p.Answer]; slices.Contains(p.Shared, ByAngle) && odd.Size == 1 {
			conforming := odd
			conforming.Angle = p.Figures[(p.Answer+1)%len(p.Figures)].Angle
			if changed := changedPixels(odd.Image(), conforming.Image()); changed < 50 {
				t.Fatalf("the turn changes only %d pixels in %+v", changed, p)
			}
		}
	}
}

func changedPixels(a, b *image.Gray) (n int) {
	for i := range a.Pix {
		if max(a.Pix[i], b.Pix[i])-min(a.Pix[i], b.Pix[i]) > 100 {
			n++
		}
	}
	return n
}

// Comparing the figures is the task, so here each stands beside those of other problems.
func TestAFigureAloneHoldsNoHint(t *testing.T) {
	rng, problems := rand.New(rand.NewPCG(2, 0)), make([]puzzletest.Blind, 3000)
	for n := range problems {
		p := Generate(rng, 4)
		problems[n].Answer = p.Answer
		for i := range p.Figures {
			other := Generate(rng, 4)
			for (other.Answer == i) != (p.Answer == i) {
				other = Generate(rng, 4)
			}
			problems[n].Traits = append(problems[n].Traits, traits(other.Figures[i]))
		}
	}
	puzzletest.RequireChance(t, problems)
}

func TestSizesAndShades(t *testing.T) {
	for size, side := range []float64{25, 50, 75} {
		black := Figure{Shape: Square, Size: size, Shade: NumShades - 1}.Image()
		if got := PanelSize * math.Sqrt(puzzletest.MeanInk([]*image.Gray{black})); math.Abs(got-side) > 0.2 {
			t.Errorf("size %d is %.2f pixels across, want %v", size, got, side)
		}
	}
	for shape := range NumShapes {
		if got := (Figure{shape, 2, 2, 0}).Image().GrayAt(44, 50).Y; got != 127 {
			t.Errorf("shape %d is filled with %d", shape, got)
		}
	}
}

func TestInkMatchesG1Set(t *testing.T) {
	var ours []*image.Gray
	real := puzzletest.RealPanels(t, puzzle.OddOneOut, "avr/g1set", 1000)
	for rng := rand.New(rand.NewPCG(3, 0)); len(ours) < 2*len(real); {
		ours = append(ours, Generate(rng, 4).Draw().Candidates...)
	}
	got, want := puzzletest.MeanInk(ours), puzzletest.MeanInk(real)
	if t.Logf("mean ink %.3f against %.3f on %d figures", got, want, len(real)); math.Abs(got/want-1) > 0.1 {
		t.Fail()
	}
}

func BenchmarkPanel(b *testing.B) {
	for rng := rand.New(rand.NewPCG(1, 0)); b.Loop(); {
		Generate(rng, 4).Figures[0].Image()
	}
}
