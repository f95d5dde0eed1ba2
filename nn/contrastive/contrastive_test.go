package contrastive_test

import (
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
)

func TestTrainsAsPyTorchDoes(t *testing.T) {
	const puzzles, places = 2, 3
	config := contrastive.Config{Side: 32, Channels: 2, Embedding: 10, Concepts: 3, ConceptWidth: 2, RuleWidth: 8, RuleBlocks: 2}
	file := reference.Open(t, "tiny")
	var model *contrastive.Model
	var readout *contrastive.Readout
	params := file.Restore(func(s nn.Scope) {
		model, readout = contrastive.New(s, config), contrastive.NewReadout(s, config, places, 4, 2)
	})
	file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
		embeddings := model.Embed(file.Input(tape, "panels"))
		return model.Loss(model.Describe(embeddings), puzzles).Add(readout.Loss(embeddings, file.Ints("first"), file.Ints("second")))
	})
}
