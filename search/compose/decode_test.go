package compose

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/tensor"
)

func TestDrawFollowsTheTemperedSoftmax(t *testing.T) {
	rng, logits := rand.New(rand.NewPCG(1, 2)), []float32{0, float32(math.Log(3))}
	for temperature, want := range map[float64]float64{1: 0.75, 0.5: 0.9, 0: 1} {
		second := 0
		for range 10_000 {
			second += draw(logits, temperature, rng)
		}
		if math.Abs(float64(second)/10_000-want) > 0.012 {
			t.Errorf("at %v: %d of 10,000, want a share of %v", temperature, second, want)
		}
	}
}

// A search that considers one move, with no noise, can only follow the policy.
func TestGreedyDecodingIsSearchWithNoChoice(t *testing.T) {
	archive, err := pretrained.Tangram("")
	if err != nil {
		t.Fatal(err)
	}
	m, err := Load(archive, tensor.CPU{}, Tangram)
	if err != nil {
		t.Fatal(err)
	}
	requests, rng := []Request{{"swan", tangram.New()}, {"house", tangram.New()}}, rand.New(rand.NewPCG(1, 2))
	searched, err := m.Play(t.Context(), requests, Settings{Simulations: 1, Considered: 1}, rng)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := m.Decode(t.Context(), requests, 0, rng)
	if err != nil {
		t.Fatal(err)
	}
	near := func(a, b Belief) bool {
		return a.LogChance <= 0 && math.Abs(float64(a.LogChance-b.LogChance))+math.Abs(float64(a.Value-b.Value)) < 1e-3
	}
	for i, got := range decoded {
		want := searched[i]
		if !env.Complete(got.Final) || !slices.Equal(got.Actions, want.Actions) || !slices.EqualFunc(got.Beliefs, want.Beliefs, near) {
			t.Errorf("got %v and %v, want %v and %v", got.Actions, got.Beliefs, want.Actions, want.Beliefs)
		}
	}
}

func TestABeliefIsALogProbability(t *testing.T) {
	var g Game
	g.record(&opinion{Value: 0.5, Actions: []int{4, 9}, Logits: []float32{100, 100 + float32(math.Log(3))}}, 4)
	if got := g.Beliefs[0]; math.Abs(math.Exp(float64(got.LogChance))-0.25) > 1e-5 || got.Value != 0.5 {
		t.Errorf("got %+v", got)
	}
}
