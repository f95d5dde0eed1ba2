// Package ucgs is UCGS-T, the transformer of the Unified Conditional Generative
// Solver. It models p(panel | the other panels of a puzzle) in three steps:
//
//   - the patch encoder sums up each panel's tokens as a few concepts;
//   - the concept encoder follows each concept across the given panels, and
//     predicts its value in the missing one;
//   - the patch decoder turns the predicted concepts into tokens, one at a time.
//
// Tokens come from a VQ-VAE, which is trained first and then left alone.
package ucgs

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

// Kind marks the model files that hold a [Model].
const Kind = "ucgs"

// Config is the size of a [Model].
type Config struct {
	Concepts    int                  `json:"concepts" toml:"concepts"`       // in a panel
	Positions   int                  `json:"positions" toml:"positions"`     // the most panels in a puzzle
	Transformer nn.TransformerConfig `json:"transformer" toml:"transformer"` // of each of the three steps
	Tokenizer   vqvae.Config         `json:"tokenizer" toml:"tokenizer"`
}

// Paper returns the sizes of the paper's appendix B.1.
func Paper() Config {
	return Config{Concepts: 8, Positions: 16, Tokenizer: vqvae.Paper(),
		Transformer: nn.TransformerConfig{Layers: 12, Width: 128, Heads: 8, Hidden: 512}}
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	return cmp.Or(nn.Within("concepts", c.Concepts, 1, 256), nn.Within("positions", c.Positions, 2, 256),
		nn.Within("layers", c.Transformer.Layers, 1, 256), nn.Section("transformer", c.Transformer),
		nn.Section("tokenizer", c.Tokenizer), nn.Within("tokenizer channels", c.Tokenizer.Channels, 1, 1))
}

// Model is UCGS-T with its tokenizer. Its methods take tokens as one slice,
// panel after panel.
type Model struct {
	Config
	VQVAE *vqvae.Model

	slots        *nn.Param // [concepts, width]
	patchesIn    *patchEmbedding
	patchEncoder *stack

	panelPositions   *nn.Embedding
	contextIn, query *nn.Linear
	conceptEncoder   *stack

	startCode    *nn.Param // [1, code width]: stands before a panel's first token
	patchesOut   *patchEmbedding
	conceptsIn   *nn.Linear
	patchDecoder *stack
	head         *nn.Linear
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	width, code := c.Transformer.Width, c.Tokenizer.Quantizer
	// At the usual scale the context fades on its way through three stacks, and is never used.
	strong := s.Amplified(1.7)
	patches, concepts, decoder := strong.In("patch_encoder"), strong.In("concept_encoder"), s.In("patch_decoder")
	return &Model{
		Config: c,
		VQVAE:  vqvae.New(s.In(TokenizerPath), c.Tokenizer),

		slots:        patches.Param("slots", nn.Normal(0.1), c.Concepts, width),
		patchesIn:    newPatchEmbedding(patches.In("embed"), c),
		patchEncoder: newStack(patches, c),

		panelPositions: nn.NewEmbedding(concepts.In("positions"), c.Positions, code.Width, 0.1),
		contextIn:      nn.NewLinear(concepts.In("context"), width+code.Width, width),
		query:          nn.NewLinear(concepts.In("query"), code.Width, width),
		conceptEncoder: newStack(concepts, c),

		startCode:    decoder.Param("start", nn.Normal(0.1), 1, code.Width),
		patchesOut:   newPatchEmbedding(decoder.In("embed"), c),
		conceptsIn:   nn.NewLinear(decoder.In("concepts"), width, width),
		patchDecoder: newStack(decoder, c),
		head:         nn.NewProjection(decoder.In("head"), width, code.Codes),
	}
}

// TokenizerPath is where the VQ-VAE's weights are among the model's.
const TokenizerPath = "tokenizer"

// Describe is the patch encoder. It returns each panel's concepts, [panels, concepts, width].
func (m *Model) Describe(t *autograd.Tape, tokens []int) *autograd.Var {
	patches := m.patchesIn.forward(m.codes(t, tokens, m.Tokenizer.Tokens()), 0) // [panels, tokens, width]
	slots := m.slots.On(t).Expand(patches.Dim(0), m.Concepts, m.Transformer.Width)
	return m.patchEncoder.forward(slots, patches, autograd.Mask{})
}

// Predict is the concept encoder. From context [puzzles, panels, concepts, width],
// the position of each of those panels, and each puzzle's missing position, it
// returns the concepts expected there: [puzzles, concepts, width].
func (m *Model) Predict(context *autograd.Var, positions, missing []int) *autograd.Var {
	t, puzzles, panels, width := context.Tape(), context.Dim(0), context.Dim(1), m.Transformer.Width
	where := m.panelPositions.Forward(t, t.Indices(positions, puzzles, 1, panels))
	groups := autograd.Concat(3, context.Transpose(1, 2), where.Expand(where.Shape().With(1, m.Concepts)...))
	query := m.query.Forward(m.panelPositions.Forward(t, t.Indices(missing, puzzles, 1))).Expand(puzzles, m.Concepts, width)

	// Each concept is a sequence of its own, so one network learns a rule for them all.
	memory := m.contextIn.Forward(groups).Reshape(-1, panels, width) // [puzzles·concepts, panels, width]
	return m.conceptEncoder.forward(query.Reshape(-1, 1, width), memory, autograd.Mask{}).Reshape(puzzles, m.Concepts, width)
}

// LogLikelihood is the patch decoder, told each panel's true tokens. It returns
// log p(tokens | predicted) as [panels], for predicted [panels, concepts, width].
func (m *Model) LogLikelihood(predicted *autograd.Var, tokens []int) *autograd.Var {
	t, length := predicted.Tape(), m.Tokenizer.Tokens()
	previous := autograd.Concat(1, m.start(predicted), m.codes(t, tokens, length)).Narrow(1, 0, length)
	x := m.patchDecoder.forward(m.patchesOut.forward(previous, 0), m.conceptsIn.Forward(predicted), autograd.Mask{Causal: true})
	return m.head.Forward(x).CrossEntropy(t.Indices(tokens, x.Dim(0), length)).Sum(1).Neg()
}

// Sample draws tokens from the distribution that [Model.LogLikelihood] measures.
// The tape must be in [autograd.Infer] mode.
func (m *Model) Sample(predicted *autograd.Var, rng *rand.Rand) []int {
	t, panels, length := predicted.Tape(), predicted.Dim(0), m.Tokenizer.Tokens()
	cache := m.patchDecoder.NewKVCache(m.conceptsIn.Forward(predicted), autograd.Mask{}, length)
	tokens, previous := make([]int, panels*length), m.start(predicted)
	for i := range length {
		logits := m.head.Forward(m.patchDecoder.norm.Forward(cache.Next(m.patchesOut.forward(previous, i)))) // [panels, 1, codes]
		drawn := draw(logits, rng)
		for panel, token := range drawn {
			tokens[panel*length+i] = token
		}
		previous = m.codes(t, drawn, 1)
	}
	return tokens
}

// draw samples from the softmax of each row, as the largest logit after Gumbel noise.
func draw(logits *autograd.Var, rng *rand.Rand) []int {
	noise := make([]float32, logits.Value().Size())
	for i := range noise {
		noise[i] = float32(-math.Log(rng.ExpFloat64()))
	}
	return logits.Add(logits.Tape().Input(noise, logits.Shape()...)).ArgMax().Ints()
}

// Loss takes complete puzzles of the given number of panels, and hides each of
// the hidden positions in turn. It is the mean negative log-likelihood of a hidden token.
func (m *Model) Loss(t *autograd.Tape, tokens []int, panels int, hidden []int) *autograd.Var {
	concepts, length := m.Describe(t, tokens), m.Tokenizer.Tokens()
	var shown, positions, missing, targets []int
	for first := 0; first < concepts.Dim(0); first += panels {
		for _, target := range hidden {
			for position := range panels {
				if position != target {
					shown, positions = append(shown, first+position), append(positions, position)
				}
			}
			missing, targets = append(missing, target), append(targets, tokens[(first+target)*length:][:length]...)
		}
	}
	context := concepts.Gather(t.Indices(shown, len(missing), panels-1)) // [puzzles·hidden, panels-1, concepts, width]
	return m.LogLikelihood(m.Predict(context, positions, missing), targets).Mean().Scale(-1 / float32(length))
}

// codes returns the tokenizer's vectors as constants, [sequences, length, code width].
func (m *Model) codes(t *autograd.Tape, tokens []int, length int) *autograd.Var {
	return t.Const(m.VQVAE.Codebook.Codebook.Value).Gather(t.Indices(tokens, len(tokens)/length, length))
}

func (m *Model) start(predicted *autograd.Var) *autograd.Var {
	return m.startCode.On(predicted.Tape()).Expand(predicted.Dim(0), 1, m.Tokenizer.Quantizer.Width)
}

// A patchEmbedding joins each code to its position in the panel.
type patchEmbedding struct {
	positions *nn.Param // [tokens, code width]
	layers    nn.Sequence
}

func newPatchEmbedding(s nn.Scope, c Config) *patchEmbedding {
	code, width := c.Tokenizer.Quantizer.Width, c.Transformer.Width
	return &patchEmbedding{s.Param("positions", nn.Normal(0.1), c.Tokenizer.Tokens(), code), nn.Sequence{
		nn.NewLayerNorm(s.In("norm"), 2*code),
		nn.NewLinear(s.In("hidden"), 2*code, width).Then(tensor.ReLU),
		nn.NewLinear(s.In("out"), width, width),
	}}
}

// forward maps codes [panels, n, code width], at positions from first, to [panels, n, width].
func (e *patchEmbedding) forward(codes *autograd.Var, first int) *autograd.Var {
	positions := e.positions.On(codes.Tape()).Narrow(0, first, codes.Dim(1))
	return e.layers.Forward(autograd.Concat(2, codes, positions.Expand(codes.Shape()...)))
}

// A stack is a transformer decoder whose output is normalised.
type stack struct {
	*nn.Decoder
	norm *nn.LayerNorm
}

func newStack(s nn.Scope, c Config) *stack {
	return &stack{nn.NewDecoder(s, c.Transformer, tensor.ReLU), nn.NewLayerNorm(s.In("norm"), c.Transformer.Width)}
}

func (s *stack) forward(x, memory *autograd.Var, mask autograd.Mask) *autograd.Var {
	return s.norm.Forward(s.Forward(x, memory, mask, autograd.Mask{}))
}
