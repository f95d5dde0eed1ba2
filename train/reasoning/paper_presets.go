package reasoning

import (
	"strings"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ablation"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/train"
)

// codebook learns by running means, and replaces codes that fall out of use.
func codebook(codes, width int, commitment float32) nn.QuantizerConfig {
	return nn.QuantizerConfig{Codes: codes, Width: width, Commitment: commitment, Decay: 0.99, Restart: 0.03}
}

// On a small budget, PGM counts as an eighth configuration beside RAVEN's seven.
var vqvaePresets = map[string]vqvaeConfig{
	"tiny": {
		0.125, vqvae.Config{Side: 32, Channels: 1, Stem: 4, Halvings: 1, Width: 32, Hidden: 8, Quantizer: codebook(64, 8, 0.05)},
		tokenizerPlan{0.5, schedule{Steps: 400, Batch: 16, Validation: 70, Adam: annealed(4e-3)}},
	},
	"default": {
		0.125, vqvae.Config{Side: 80, Channels: 1, Stem: 5, Halvings: 2, Width: 64, Hidden: 32, Quantizer: codebook(256, 16, 0.05)},
		tokenizerPlan{0.5, schedule{Steps: 30_000, Batch: 16, Validation: 140, Adam: annealed(2e-3)}},
	},
	"paper": {
		0.5, paperTokenizer(),
		tokenizerPlan{0, schedule{Steps: 100_000, Batch: 64, ValidateEvery: 5000, Validation: 1400, Adam: train.AdamConfig{Rate: 4e-4}}},
	},
}

func paperTokenizer() vqvae.Config {
	c := vqvae.Paper()
	c.Channels, c.Quantizer = 1, codebook(c.Quantizer.Codes, c.Quantizer.Width, c.Quantizer.Commitment)
	return c
}

var likelihoodPresets = map[string]likelihoodConfig{
	"tiny": withTokenizer("tiny", likelihoodConfig{
		WarmStart: 1, Unprompted: 1,
		Model: ucgs.Config{Concepts: 4, Positions: 16, Tied: true, Score: ucgs.Ratio, Transformer: nn.TransformerConfig{Layers: 1, Width: 32, Heads: 2, Hidden: 64}},
		generativePlan: generativePlan{Problems: 1000, Targets: 2, LastShare: 0.7,
			Solver: schedule{Steps: 300, Batch: 16, Validation: 140, Adam: annealed(3e-3)}},
	}),
	"default": withTokenizer("default", likelihoodConfig{
		WarmStart: 0.3, Forget: 0.6, Unprompted: 1,
		Model: ucgs.Config{Concepts: 6, Positions: 16, EncoderLayers: 1, DecoderLayers: 1, Tied: true, Score: ucgs.TwoRatios,
			Transformer: nn.TransformerConfig{Layers: 3, Width: 64, Heads: 4, Hidden: 128}},
		generativePlan: generativePlan{Problems: 200_000, Targets: 3, LastShare: 0.75,
			Solver: schedule{Steps: 80_000, Batch: 16, ValidateEvery: 10_000, Validation: 700, Adam: annealed(2e-3)}},
	}),
	"paper": withTokenizer("paper", likelihoodConfig{
		Model: ucgs.Paper(),
		generativePlan: generativePlan{Problems: 1_400_000, Targets: matrixPanels,
			Solver: schedule{Steps: 200_000, Batch: 128, ValidateEvery: 5000, Validation: 7000, Adam: train.AdamConfig{Rate: 3e-4}}},
	}),
}

// withTokenizer completes c with the data, model and schedule of a preset of [VQVAE].
func withTokenizer(preset string, c likelihoodConfig) likelihoodConfig {
	v := vqvaePresets[preset]
	c.PGMShare, c.Model.Tokenizer, c.Tokenizer = v.PGMShare, v.Model, v.Tokenizer
	return c
}

// tenMinutes is how many steps each backbone and its predictor take in about ten minutes of one core.
var tenMinutes = map[string]struct{ tokenizer, solver int }{
	"mono": {24_000, 118_000}, "slots": {14_000, 14_000}, "patch": {24_000, 7600},
}

// ablationPresets gives one of the [Ablations] the data and tokenizer of UCGS-T.
func ablationPresets(method string) map[string]ablationConfig {
	presets := map[string]ablationConfig{
		"tiny":    {Model: ablation.Config{MonoWidth: 32, Slots: 4, SlotWidth: 16, Transformer: nn.TransformerConfig{Layers: 1, Width: 16, Heads: 2, Hidden: 32}}},
		"default": {Model: ablation.Config{MonoWidth: 64, Slots: 9, SlotWidth: 32, Transformer: nn.TransformerConfig{Layers: 2, Width: 64, Heads: 4, Hidden: 128}}},
		"paper":   {Model: ablation.Config{MonoWidth: 512, Slots: 9, SlotWidth: 32, Transformer: nn.TransformerConfig{Layers: 12, Width: 512, Heads: 8, Hidden: 2048}}},
	}
	for name, c := range presets {
		like := likelihoodPresets[name]
		c.generativePlan, c.Model.Positions, c.Model.Tokenizer = like.generativePlan, like.Model.Positions, like.Model.Tokenizer
		c.Model.Predictor, c.Model.Backbone, _ = strings.Cut(method, "-")
		c.Problems = min(c.Problems, 20_000) // vectors take more room than tokens
		if name == "default" {
			steps := tenMinutes[c.Model.Backbone]
			c.Tokenizer.Steps, c.Solver.Steps, c.Solver.ValidateEvery = steps.tokenizer, steps.solver, steps.solver/4
		}
		presets[name] = c
	}
	return presets
}
