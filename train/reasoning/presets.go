package reasoning

import (
	"github.com/gestalt/gestalt/nn/contrastive"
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
