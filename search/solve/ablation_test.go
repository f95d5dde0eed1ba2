package solve

import (
	"errors"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ablation"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

func TestAblationsScoreCandidatesAloneAndWithoutChance(t *testing.T) {
	for _, backbone := range ablation.Backbones {
		s := nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2)))
		estimator := NewAblation(ablation.New(s, ablation.Config{Predictor: "anp", Backbone: backbone, Positions: 9, MonoWidth: 4, Slots: 2, SlotWidth: 4,
			Transformer: nn.TransformerConfig{Layers: 1, Width: 8, Heads: 2, Hidden: 8},
			Tokenizer:   vqvae.Config{Side: 16, Channels: 1, Stem: 4, Halvings: 1, Width: 8, Hidden: 4, Quantizer: nn.QuantizerConfig{Codes: 64, Width: 2}}}), s.Backend())
		q := LastPanel(matrix(1))
		if panel, err := estimator.Generate(q, rand.New(rand.NewPCG(1, 2))); err != nil || panel.Rect.Dx() != 16 {
			t.Error(backbone, panel, err)
		}
		scores, err := estimator.LogScores([]Query{q, {q.Context, q.Missing, q.Candidates[3:4]}})
		if err != nil {
			t.Fatal(err)
		}
		want := estimator.Forward(autograd.NewTape(tensor.CPU{}, autograd.Probe), q).Floats()
		if diff := cmp.Diff([][]float32{want, want[3:4]}, scores, cmpopts.EquateApprox(1e-5, 1e-5)); diff != "" {
			t.Error(backbone, diff)
		}
		if _, err := estimator.LogScores([]Query{{Context: make([]*image.Gray, 10)}}); !errors.Is(err, ErrUnsupported) {
			t.Error(backbone, err)
		}
	}
}
