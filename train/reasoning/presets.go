package reasoning

import (
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/train"
)

// annealed is the optimiser of runs on a budget: a short rise, and a long fall to zero.
func annealed(rate float64) train.AdamConfig {
	return train.AdamConfig{Rate: rate, Warmup: 0.02, Cooldown: 0.7, WeightDecay: 0.05, Clip: 1}
}

var contrastivePresets = map[string]contrastiveConfig{
	"tiny": {
		AttributeWeight: 3, TraitWeight: 30,
		Model:  contrastive.Config{Side: 48, Channels: 16, Embedding: 128, Concepts: 10, ConceptWidth: 9, RuleWidth: 48, RuleBlocks: 1},
		Solver: schedule{Steps: 300, Batch: 16, Validation: 140, Adam: annealed(3e-3)},
	},
	"default": {
		AttributeWeight: 3, TraitWeight: 30,
		Model:  contrastive.Config{Side: 80, Channels: 16, Embedding: 256, Concepts: 12, ConceptWidth: 9, RuleWidth: 96, RuleBlocks: 1},
		Solver: schedule{Steps: 24_000, Batch: 16, ValidateEvery: 4000, Validation: 1400, Adam: annealed(2e-3)},
	},
	// The paper has no such model. This is one for the hardware that its own needs.
	"paper": {
		AttributeWeight: 3, TraitWeight: 30,
		Model:  contrastive.Config{Side: 128, Channels: 32, Embedding: 512, Concepts: 32, ConceptWidth: 9, RuleWidth: 192, RuleBlocks: 2},
		Solver: schedule{Steps: 100_000, Batch: 128, ValidateEvery: 5000, Validation: 7000, Adam: annealed(1e-3)},
	},
}

// codebook learns by running means, and replaces codes that fall out of use.
func codebook(codes, width int) nn.QuantizerConfig {
	return nn.QuantizerConfig{Codes: codes, Width: width, Commitment: 0.25, Decay: 0.99, Restart: 0.03}
}

var vqvaePresets = map[string]vqvaeConfig{
	"tiny": {
		vqvae.Config{Side: 32, Channels: 1, Halvings: 3, Width: 16, Hidden: 8, Quantizer: codebook(64, 8)},
		schedule{Steps: 400, Batch: 16, Validation: 70, Adam: annealed(4e-3)},
	},
	"default": {
		vqvae.Config{Side: 80, Channels: 1, Halvings: 4, Width: 32, Hidden: 16, Quantizer: codebook(512, 16)},
		schedule{Steps: 8000, Batch: 16, ValidateEvery: 2000, Validation: 350, Adam: annealed(2e-3)},
	},
	"paper": {
		paperTokenizer(),
		schedule{Steps: 100_000, Batch: 64, ValidateEvery: 5000, Validation: 1400, Adam: train.AdamConfig{Rate: 4e-4}},
	},
}

func paperTokenizer() vqvae.Config {
	c := vqvae.Paper()
	c.Channels, c.Quantizer = 1, codebook(c.Quantizer.Codes, c.Quantizer.Width)
	return c
}

var likelihoodPresets = map[string]likelihoodConfig{
	"tiny": withTokenizer("tiny", likelihoodConfig{
		Targets: 2,
		Model:   ucgs.Config{Concepts: 4, Positions: 16, Transformer: nn.TransformerConfig{Layers: 1, Width: 32, Heads: 2, Hidden: 64}},
		Solver:  schedule{Steps: 200, Batch: 16, Validation: 140, Adam: annealed(2e-3)},
	}),
	"default": withTokenizer("default", likelihoodConfig{
		Targets: 3,
		Model:   ucgs.Config{Concepts: 8, Positions: 16, Transformer: nn.TransformerConfig{Layers: 2, Width: 64, Heads: 4, Hidden: 256}},
		Solver:  schedule{Steps: 7000, Batch: 16, ValidateEvery: 1750, Validation: 700, Adam: annealed(1.5e-3)},
	}),
	"paper": withTokenizer("paper", likelihoodConfig{
		Targets: matrixPanels,
		Model:   ucgs.Paper(),
		Solver:  schedule{Steps: 200_000, Batch: 128, ValidateEvery: 5000, Validation: 7000, Adam: train.AdamConfig{Rate: 3e-4}},
	}),
}

// withTokenizer completes c with the model and schedule of a preset of [VQVAE].
func withTokenizer(preset string, c likelihoodConfig) likelihoodConfig {
	c.Model.Tokenizer, c.Tokenizer = vqvaePresets[preset].Model, vqvaePresets[preset].Tokenizer
	return c
}
