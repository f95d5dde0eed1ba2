package methods

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/internal/kilogramtest"
)

// cells lists each row's figures by name, those of its first group first.
func cells(t *testing.T, suite func(context.Context, Options) ([]eval.Row, error), o Options) map[string]eval.Figure {
	t.Helper()
	rows, err := suite(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]eval.Figure{}
	for _, row := range rows {
		for _, f := range slices.Backward(row.Figures) {
			all[row.Label()+": "+f.Name] = f
		}
	}
	return all
}

// Every split of the stand-in has the same ten figures.
func TestRetrievalIsPerfectButForNovelty(t *testing.T) {
	got := cells(t, Tangram, Options{Data: kilogramtest.Folder(t), Only: regexp.MustCompile("^(retrieval|random|people)")})
	for name, want := range map[string]float64{
		"retrieval: valid": 100, "retrieval: novel": 0, "retrieval: distinct": 100, "retrieval: recall": 100,
		"retrieval: likeness":       got["people's held-out figures: likeness"].Percent,
		"random, exact mask: valid": 100, "random, exact mask: novel": 100, "random, partial mask: valid": 0,
	} {
		if f, ok := got[name]; !ok || f.Percent != want {
			t.Errorf("%s is %+v, want %v", name, f, want)
		}
	}
	floor, retrieved, random := *got["people's training figures (the floor): FID"].Distance, *got["retrieval: FID"].Distance, *got["random, exact mask: FID"].Distance
	if floor > 1e-5 || retrieved > 1e-5 || random < 0.1 {
		t.Errorf("the FIDs of the floor, retrieval and random play are %v, %v and %v", floor, retrieved, random)
	}
}

func TestCopiesAreNotDistinct(t *testing.T) {
	o := Options{Data: kilogramtest.Folder(t)}
	if err := o.complete(); err != nil {
		t.Fatal(err)
	}
	s, err := newTangramSuite(t.Context(), o, nil)
	if err != nil {
		t.Fatal(err)
	}
	prompts, figures := split(s.Train[:4])
	figures[1] = figures[0].Mirror().Transform(2, env.Point{X: 9})
	if distinct := s.grade(prompts, figures)[2]; distinct.Percent != 50 {
		t.Errorf("got %+v", distinct)
	}
}

func TestHeapedPiecesCountOnce(t *testing.T) {
	square := env.Box{}.Square(2).Piece(0)
	triangle := env.NewPiece(0, square.Corners()[:3]...)
	heap := env.Figure{triangle, triangle}
	if !unlike(heap, []env.Figure{{square}}) || unlike(heap, []env.Figure{heap.Mirror()}) {
		t.Error("two triangles in one place are taken for a square, or not for themselves")
	}
}

func TestNearestIsTheBestIoUWithAnyMirrorImage(t *testing.T) {
	square := env.Box{}.Square(2).Piece(0)
	c := square.Corners()
	half, quarter := env.Figure{env.NewPiece(0, c[:3]...)}, env.Figure{env.NewPiece(0, c[0], c[1], env.Point{})}
	if got := nearest(half, 1, []env.Figure{quarter, {square}}); math.Abs(got-0.5) > 1e-9 {
		t.Errorf("half a square is nearest at %v", got)
	}
	if got := nearest(half, 1, []env.Figure{{square}, half.Mirror().Transform(3, env.Point{X: 7})}); got < 0.999 {
		t.Errorf("a mirror image is at %v", got)
	}
	if got := nearest(half, 0.4, []env.Figure{{square}, half}); math.Abs(got-0.5) > 1e-9 {
		t.Errorf("the search went on past enough, to %v", got)
	}
}

func TestAMediansIntervalIsTheSignTests(t *testing.T) {
	var ranks []float64
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(100) {
		ranks = append(ranks, float64(i+1))
	}
	if f := median("", ranks); *f.Distance != 50.5 || f.Low != 40 || f.High != 61 {
		t.Errorf("got %v (%v–%v), want 50.5 (40–61)", *f.Distance, f.Low, f.High)
	}
}

func TestRectKeepsItsProtocolsApart(t *testing.T) {
	got := cells(t, Rect, Options{Only: regexp.MustCompile("^(random|first-fit|backtracking)")})
	fit, blind := got["first-fit, region enforced: hard"], got["random, exact mask: hard"]
	if got["backtracking, region enforced: average"].Percent != 100 || fit.Percent < 70 || fit.Percent == 100 || fit.N != 200 {
		t.Errorf("got %+v", got)
	}
	if blind.Percent > 2 || blind.Group == fit.Group || got["random, exact mask: valid"].Percent != 100 {
		t.Errorf("got %+v", got)
	}
}

// counting is a suite that prefers two figures on development, and reports how many there are.
type counting struct{}

func (counting) merit(ctx context.Context, s sampler) (float64, error) {
	figures, err := s.run(ctx, nil)
	return -float64((len(figures) - 2) * (len(figures) - 2)), err
}

func (counting) measure(ctx context.Context, s sampler, _ bool) ([]eval.Figure, error) {
	figures, err := s.run(ctx, nil)
	return []eval.Figure{{N: len(figures)}}, err
}

func TestDevelopmentChoosesTheSetting(t *testing.T) {
	e := entry{Row: eval.Row{Method: "m"}, knob: "t", settings: []float64{1, 2, 3}, at: func(n float64) sampler {
		return func(context.Context, []commission, *rand.Rand) ([]env.Figure, error) {
			return make([]env.Figure, int(n)), nil
		}
	}}
	for all, want := range map[bool]string{false: "m, t = 2: 2;", true: "m, t = 1: 1;m, t = 2: 2;m, t = 3: 3;"} {
		rows, err := Options{All: all, Progress: new(strings.Builder)}.compare(t.Context(), "", counting{}, []entry{e})
		got := ""
		for _, row := range rows {
			got += fmt.Sprintf("%s: %d;", row.Label(), row.Figures[0].N)
		}
		if got != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}
