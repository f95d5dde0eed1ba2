package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn/text"
)

func TestChanceToWin(t *testing.T) {
	for _, c := range []struct {
		scores      []float32 // the target's is first
		distractors int
		want        float64
	}{
		{make([]float32, 125), 9, 0.1},
		{[]float32{3, 1, 2}, 9, 1},
		{[]float32{1, 1, 2}, 9, 0},
		{[]float32{7}, 9, 1},
		{[]float32{2, 3, 1, 1, 1}, 2, 3.0 / 6},       // the pairs without the 3
		{[]float32{2, 3, 2, 1, 1}, 2, (1 + 1.0) / 6}, // one pair wins, and two tie
	} {
		if got := chanceToWin(c.scores, 0, c.distractors); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%v: got %v, want %v", c.scores, got, c.want)
		}
	}
}

func TestOnlyWhollyUnseenLabelsAreKept(t *testing.T) {
	figures, n := withUnseenLabels([]Labelled{
		{Labels: []string{"a heron", "grey swan", "swans", "the"}}, {Labels: []string{"swan"}},
	}, text.Vocabulary{"swan"})
	if n != 1 || !slices.Equal(figures[0].Labels, []string{"a heron"}) || len(figures[1].Labels) != 0 {
		t.Errorf("got %v and %d", figures, n)
	}
}

func TestValidTangram(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		figure := env.FigureOf(env.PlayRandom(tangram.New(), rng))
		last := figure[6]
		moved := func(by env.Point) env.Figure { return append(slices.Clone(figure[:6]), last.Transform(1, by)) }
		for name, broken := range map[string]env.Figure{
			"a piece short": figure[:6],
			"too large":     figure.Transform(1.01, env.Point{}),
			"apart":         moved(env.Point{X: 100}),
			"overlapping":   moved(figure[0].Center().Sub(last.Center())),
		} {
			if !ValidTangram(figure) || ValidTangram(broken) {
				t.Fatalf("%v is refused, or accepted when %s", figure, name)
			}
		}
	}
}
