package tangram_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
)

func TestAssembleRebuildsAnyPositionFromItsPiecesInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for game := range 100 {
		var want env.State = tangram.New()
		for range game % (tangram.Pieces + 1) {
			legal := want.Legal(nil)
			want = want.Step(legal[rng.IntN(len(legal))])
		}
		figure := env.FigureOf(want).Transform(1, env.Point{X: 100 * rng.Float64(), Y: -3})
		rng.Shuffle(len(figure), func(i, j int) { figure[i], figure[j] = figure[j], figure[i] })
		got, shift, err := tangram.Assemble(tangram.Polygons(figure))
		if err != nil || got.Key() != want.Key() {
			t.Fatalf("game %d: another position; %v", game, err)
		}
		if got.Len() > 0 && env.IoU(env.FigureOf(got).Transform(1, shift), figure) < 1-1e-9 {
			t.Errorf("game %d: the shift does not lead back to the pieces", game)
		}
	}
}

func TestAssembleRefusals(t *testing.T) {
	square := tangram.Polygon{Kind: "square", Points: [][2]float64{{0, 0}, {4, 0}, {4, 4}, {0, 4}}}
	small := func(x float64) tangram.Polygon {
		return tangram.Polygon{Kind: "small-triangle", Points: [][2]float64{{x, 0}, {x + 4, 0}, {x, 4}}}
	}
	for _, c := range []struct {
		want     string
		polygons []tangram.Polygon
	}{
		{"small-triangle overlaps", []tangram.Polygon{square, small(2)}},
		{"is not joined", []tangram.Polygon{square, small(5)}},
		{"only 1 square", []tangram.Polygon{square, square}},
		{`"square" is not that piece`, []tangram.Polygon{{Kind: "square", Points: small(0).Points}}},
		{`"circle" is not that piece`, []tangram.Polygon{{Kind: "circle"}}},
		{"8 pieces", make([]tangram.Polygon, 8)},
	} {
		if _, _, err := tangram.Assemble(c.polygons); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
