package ucgs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vqvae"
)

// Config is the size of a [Model].
type Config struct {
	Concepts  int `json:"concepts" toml:"concepts"`   // in a panel
	Positions int `json:"positions" toml:"positions"` // the most panels in a puzzle
	// The depths of the patch encoder and the patch decoder, or 0 for the transformer's.
	EncoderLayers int `json:"encoder_layers" toml:"encoder_layers"`
	DecoderLayers int `json:"decoder_layers" toml:"decoder_layers"`
	// Tied makes a token's logit depend on its code too, so that like tokens are learnt together.
	Tied  bool  `json:"tied" toml:"tied"`
	Score Score `json:"score" toml:"score"`

	Transformer nn.TransformerConfig `json:"transformer" toml:"transformer"` // of each of the three steps
	Tokenizer   vqvae.Config         `json:"tokenizer" toml:"tokenizer"`
}

// A Score is a way to rank candidates by the probabilities of their tokens.
type Score string

const (
	// LogLikelihood is log p(candidate | context), as the paper's text has it. An empty Score is this one.
	LogLikelihood Score = "log-likelihood"
	// SumOfProbabilities is the logarithm of the sum of the tokens' probabilities, by which the authors' code ranks.
	SumOfProbabilities Score = "sum"
	// Ratio is log p(candidate | context) - log p(candidate): how much the context
	// helps. A panel gains nothing by being simple or common.
	Ratio Score = "ratio"
	// TwoRatios adds to that half of the same ratio with each token decoded alone; see [Lesson.Forget].
	TwoRatios Score = "two-ratios"
)

// Scores lists them all.
var Scores = []Score{LogLikelihood, SumOfProbabilities, Ratio, TwoRatios}

// Paper returns the sizes of the paper's appendix B.1.
func Paper() Config {
	return Config{Concepts: 8, Positions: 16, Score: SumOfProbabilities, Tokenizer: vqvae.Paper(),
		Transformer: nn.TransformerConfig{Layers: 12, Width: 128, Heads: 8, Hidden: 512}}
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	if c.Score != "" && !slices.Contains(Scores, c.Score) {
		return fmt.Errorf("score is %q, want one of %q", c.Score, Scores)
	}
	return cmp.Or(nn.Within("concepts", c.Concepts, 1, 256), nn.Within("positions", c.Positions, 2, 256),
		nn.Within("encoder_layers", c.EncoderLayers, 0, 256), nn.Within("decoder_layers", c.DecoderLayers, 0, 256),
		nn.Within("layers", c.Transformer.Layers, 1, 256), nn.Section("transformer", c.Transformer),
		nn.Section("tokenizer", c.Tokenizer), nn.Within("tokenizer channels", c.Tokenizer.Channels, 1, 1))
}
