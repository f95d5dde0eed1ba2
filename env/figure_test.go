package env_test

import (
	"testing"

	"github.com/gestalt/gestalt/env"
)

func TestResemblanceIgnoresMirroringButNotTurning(t *testing.T) {
	triangle := func(x1, y1, x2, y2 float64) env.Figure {
		return env.Figure{env.NewPiece(0, env.Point{}, env.Point{X: x1, Y: y1}, env.Point{X: x2, Y: y2})}
	}
	ramp := triangle(4, 0, 0, 2)
	for name, c := range map[string]struct {
		other env.Figure
		want  bool
	}{
		"moved and scaled": {ramp.Transform(3, env.Point{X: 5}), true},
		"mirrored":         {triangle(-4, 0, 0, 2), true},
		"upside down":      {triangle(4, 0, 0, -2), false},
		"steeper":          {triangle(4, 0, 0, 4), false},
	} {
		if got := env.Resembles(ramp, c.other); got != c.want {
			t.Errorf("%s: got %t, want %t", name, got, c.want)
		}
	}
}
