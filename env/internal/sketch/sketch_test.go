package sketch

import (
	"math"
	"testing"

	"github.com/gestalt/gestalt/env"
)

func TestStrokeInksLengthTimesWidth(t *testing.T) {
	for degrees := 0.0; degrees < 180; degrees += 7.5 {
		panel, ink := Paper(64), 0.0
		Regular(2).Moved(25, degrees, env.Point{X: 31.3, Y: 31.6}).Stroke(panel, 0, 3)
		for _, grey := range panel.Pix {
			ink += float64(^grey) / 255
		}
		if want := 50*3 + math.Pi*1.5*1.5; math.Abs(ink/want-1) > 0.02 {
			t.Errorf("at %v°: ink %.1f, want %.1f", degrees, ink, want)
		}
	}
}

func TestPaintFillsOnlyTheInside(t *testing.T) {
	star, panel := Star().Moved(40, 0, env.Point{X: 32, Y: 32}), Paper(64) // overhangs the panel
	star.Paint(panel, 100, 2)
	for at, want := range map[[2]int]uint8{{32, 32}: 100, {32, 0}: 100, {32, 48}: 0, {32, 56}: 255, {16, 56}: 100, {2, 2}: 255} {
		if got := panel.GrayAt(at[0], at[1]).Y; got != want {
			t.Errorf("pixel %v is %d, want %d", at, got, want)
		}
		if inside := star.Contains(env.Point{X: float64(at[0]), Y: float64(at[1])}); want != 0 && inside != (want == 100) {
			t.Errorf("Contains(%v) is %v", at, inside)
		}
	}
}
