package solve

import (
	"errors"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/gestalt/gestalt/env/puzzle"
)

// Generate draws what a ramp expects.
func (ramp) Generate(q Query, _ *rand.Rand) (*image.Gray, error) {
	if q.Candidates != nil {
		return nil, errors.New("a generator must not see the candidates")
	}
	return problem(uint8(10 * q.Missing)).Candidates[0], nil
}

func TestDrawFillsTheGapOrReplacesTheOddOne(t *testing.T) {
	odd := puzzle.Problem{Task: puzzle.OddOneOut, Candidates: problem(0, 10, 99, 30).Candidates}
	for want, p := range map[uint8]puzzle.Problem{80: problem(1, 2), 20: odd} {
		if panel, err := Draw(ramp{}, p, nil); err != nil || panel.Pix[0] != want {
			t.Errorf("drew %v, want %d: %v", panel, want, err)
		}
	}
}

func TestByDrawingPicksTheNearestCandidate(t *testing.T) {
	if got, err := Judge(ByDrawing{ramp{}, InPixels}, []puzzle.Problem{problem(0, 90, 75, 255)}); err != nil || got[0].Answer != 2 {
		t.Error(got, err)
	}
}
