package eval

import (
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

// Labelled is a figure with what people call it.
type Labelled struct {
	compose.Sketch
	Labels []string // with none, the figure is only a distractor
}

// TenWay plays KiloGram's reference game: given a label, the reward model must
// pick its figure from among nine others drawn at random. It returns the
// expected wins in one game for each labelled figure. That is an exact mean over labels,
// distractors and the breaking of ties, so it needs no random numbers.
func TenWay(b tensor.Backend, reward *clip.Model, figures []Labelled) (wins float64) {
	t := autograd.NewTape(b, autograd.Infer)
	var sketches []compose.Sketch
	for _, f := range figures {
		sketches = append(sketches, f.Sketch)
	}
	images := reward.Images(compose.Silhouettes(t, reward.Side(), sketches)) // [figures, width]
	// The scores have a tape of their own: all at once, they would grow with the square of the figures.
	scoring := autograd.NewTape(b, autograd.Infer)
	for i, f := range figures {
		if len(f.Labels) == 0 {
			continue
		}
		scoring.Reset()
		for scores := range slices.Chunk(reward.Texts(scoring, f.Labels).MatMul(scoring.Const(images.Value()).T()).Floats(), len(figures)) {
			wins += chanceToWin(scores, i, 9) / float64(len(f.Labels))
		}
	}
	return wins
}

// chanceToWin is the chance that the target has the highest score among itself
// and some distractors (or all the others, if they are fewer), ties going by lot.
func chanceToWin(scores []float32, target, distractors int) (chance float64) {
	lower, tied := 0, -1
	for _, score := range scores {
		if score < scores[target] {
			lower++
		} else if score == scores[target] {
			tied++
		}
	}
	ways := func(n, k int) float64 { return combin.GeneralizedBinomial(float64(n), float64(k)) }
	distractors = min(distractors, len(scores)-1)
	for ties := max(0, distractors-lower); ties <= min(tied, distractors); ties++ {
		chance += ways(tied, ties) * ways(lower, distractors-ties) / float64(1+ties)
	}
	return chance / ways(len(scores)-1, distractors)
}
