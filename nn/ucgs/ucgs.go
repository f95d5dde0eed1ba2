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
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

// Kind marks the model files that hold a [Model].
const Kind = "ucgs"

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
	likeness     nn.Sequence // maps a code to an addition to its column of the head; nil unless Tied
	nothing      *nn.Param   // [concepts, width]: stands for a prediction when there is no context
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	width, code := c.Transformer.Width, c.Tokenizer.Quantizer
	// At the usual scale the context fades on its way through three stacks, and is never used.
	strong := s.Amplified(1.7)
	patches, concepts, decoder := strong.In("patch_encoder"), strong.In("concept_encoder"), s.In("patch_decoder")
	m := &Model{
		Config: c,
		VQVAE:  vqvae.New(s.In(TokenizerPath), c.Tokenizer),

		slots:        patches.Param("slots", nn.Normal(0.5), c.Concepts, width),
		patchesIn:    newPatchEmbedding(patches.In("embed"), c),
		patchEncoder: newStack(patches, c.Transformer, c.EncoderLayers),

		panelPositions: nn.NewEmbedding(concepts.In("positions"), c.Positions, code.Width, 1),
		contextIn:      nn.NewLinear(concepts.In("context"), width+code.Width, width),
		query:          nn.NewLinear(concepts.In("query"), code.Width, width),
		conceptEncoder: newStack(concepts, c.Transformer, 0),

		startCode:    decoder.Param("start", nn.Normal(0.1), 1, code.Width),
		patchesOut:   newPatchEmbedding(decoder.In("embed"), c),
		conceptsIn:   nn.NewLinear(decoder.In("concepts"), width, width),
		patchDecoder: newStack(decoder, c.Transformer, c.DecoderLayers),
		head:         nn.NewProjection(decoder.In("head"), width, code.Codes),
		nothing:      decoder.Param("nothing", nn.Normal(1), c.Concepts, width),
	}
	if c.Tied {
		m.likeness = nn.Sequence{
			nn.NewLinear(decoder.At("likeness", 0), code.Width, width).Then(tensor.ReLU),
			nn.NewProjection(decoder.At("likeness", 1), width, width),
		}
	}
	return m
}

// TokenizerPath is where the VQ-VAE's weights are among the model's.
const TokenizerPath = "tokenizer"

// Describe is the patch encoder. It returns each panel's concepts, [panels, concepts, width].
func (m *Model) Describe(t *autograd.Tape, tokens []int) *autograd.Var {
	return m.describe(m.codes(t, tokens, m.Tokenizer.Tokens()))
}

func (m *Model) describe(codes *autograd.Var) *autograd.Var {
	patches := m.patchesIn.forward(codes, 0) // [panels, tokens, width]
	slots := m.slots.On(codes.Tape()).Expand(patches.Dim(0), m.Concepts, m.Transformer.Width)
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

// codes returns the tokenizer's vectors as standardised constants, [sequences, length, code width].
func (m *Model) codes(t *autograd.Tape, tokens []int, length int) *autograd.Var {
	return m.codebook(t).Gather(t.Indices(tokens, len(tokens)/length, length))
}

func (m *Model) codebook(t *autograd.Tape) *autograd.Var {
	return m.VQVAE.Standardize(t.Const(m.VQVAE.Codebook.Codebook.Value))
}
