package gag

import (
	"math"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

func TestSurrogateIsPPOs(t *testing.T) {
	ratios, advantages := []float32{0.5, 1.1, 1.5, 0.5, 0.9, 1.5}, []float32{2, 2, 2, -3, -3, -3}
	tape, r := autograd.NewTape(tensor.CPU{}, autograd.Train), tensor.FromFloats(tensor.CPU{}, ratios, len(ratios))
	objective := surrogate(tape.Param(r), advantages)
	for i, got := range objective.Floats() {
		if want := min(ratios[i]*advantages[i], min(max(ratios[i], 0.8), 1.2)*advantages[i]); math.Abs(float64(got-want)) > 1e-6 {
			t.Errorf("ratio %v, advantage %v: got %v, want %v", ratios[i], advantages[i], got, want)
		}
	}
	if tape.Backward(objective.Sum()); !slices.Equal(tape.Grad(r).Floats(), []float32{2, 2, 0, 0, -3, -3}) {
		t.Errorf("the gradient is %v", tape.Grad(r).Floats())
	}
}

func TestAdvantages(t *testing.T) {
	game := func(score, value float32) compose.Game {
		return compose.Game{Request: compose.Request{Start: tangram.New()}, Score: score, Actions: []int{3}, Beliefs: []compose.Belief{{LogChance: -2, Value: value}}}
	}
	trials := trialsOf([]compose.Game{game(0.75, 0.5), game(0.5, -0.25)})
	if trials[0].advantage != -1 || trials[1].advantage != 1 || trials[0].reward != 0.75 || trials[1].logChance != -2 {
		t.Errorf("got %+v", trials)
	}
	// The search raised the moves' log probabilities by 0.2 and 1.4.
	searched := []compose.Game{game(0, 0), game(0, 0)}
	for i, gain := range []float64{0.2, 1.4} {
		searched[i].Policies = [][]float32{{3: float32(math.Exp(gain - 2))}}
	}
	if trials := trialsOf(searched); math.Abs(float64(trials[0].advantage-0.2))+math.Abs(float64(trials[1].advantage-1.4)) > 1e-5 {
		t.Errorf("got %+v", trials)
	}
}
