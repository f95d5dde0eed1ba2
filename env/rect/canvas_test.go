package rect

import (
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env"
)

func TestFirstFit(t *testing.T) {
	for _, c := range []struct {
		problem Problem
		want    []Placement
	}{
		{Problem{Size{5, 4}, []Stock{{Size{1, 2}, 1}, {Size{1, 5}, 1}, {Size{2, 3}, 1}}}, []Placement{{0, 0, 2, 3}, {0, 3, 5, 1}, {2, 0, 1, 2}}},
		{Problem{Size{3, 4}, []Stock{{Size{2, 3}, 2}}}, []Placement{{0, 0, 2, 3}}}, // both would fit on their sides
	} {
		start, err := c.problem.Start(RegionEnforced)
		if err != nil {
			t.Fatal(err)
		}
		nudged := env.FigureOf(FirstFit(start)).Transform(1, env.Point{X: 0.4, Y: -0.4})
		if got := c.problem.FromCanvas(nudged); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.problem, got, c.want)
		}
	}
}
