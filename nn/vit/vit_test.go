package vit_test

import (
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vit"
)

func TestTrainsLikePyTorch(t *testing.T) {
	for _, summary := range []string{"class", "mean"} {
		t.Run(summary, func(t *testing.T) {
			config := vit.Config{Side: 8, Channels: 3, Patch: 4, ClassToken: summary == "class",
				TransformerConfig: nn.TransformerConfig{Layers: 2, Width: 8, Heads: 2, Hidden: 12}}
			var model *vit.Model
			file := reference.Open(t, summary)
			file.Replay(file.Restore(func(s nn.Scope) { model = vit.New(s, config) }), func(tape *autograd.Tape) *autograd.Var {
				return nn.MSE(model.Forward(file.Input(tape, "x")), file.Input(tape, "wanted"))
			})
		})
	}
}
