// Package contrastive scores how well a panel completes a Raven's matrix.
//
// Like UCGS-T, it splits each panel into concepts, and one shared network looks
// for a rule in each, by comparing the rows. Unlike UCGS-T, it predicts no pixels:
// it learns only to score the answer above near misses, so it may ignore what no
// rule governs, such as rotation. It cannot draw an answer.
package contrastive

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// Kind marks the model files that hold a [Model].
const Kind = "contrastive"

// Context is the number of given panels: a 3×3 matrix less its last.
const Context = columns*columns - 1

const columns = 3

// Config is the size of a [Model].
type Config struct {
	Side         int `json:"side" toml:"side"`         // of the square panel, in pixels
	Channels     int `json:"channels" toml:"channels"` // of the first convolution; the next two each double it
	Embedding    int `json:"embedding" toml:"embedding"`
	Concepts     int `json:"concepts" toml:"concepts"`
	ConceptWidth int `json:"concept_width" toml:"concept_width"`
	RuleWidth    int `json:"rule_width" toml:"rule_width"`
	RuleBlocks   int `json:"rule_blocks" toml:"rule_blocks"`
}

// shrinkage is the product of the convolutions' strides.
const shrinkage = 16

// Validate implements [nn.Config].
func (c Config) Validate() error {
	err := cmp.Or(nn.Within("side", c.Side, shrinkage, 512), nn.Within("channels", c.Channels, 1, 256),
		nn.Within("embedding", c.Embedding, 1, 4096), nn.Within("concepts", c.Concepts, 1, 256),
		nn.Within("concept_width", c.ConceptWidth, 1, 256), nn.Within("rule_width", c.RuleWidth, 2, 4096),
		nn.Within("rule_blocks", c.RuleBlocks, 0, 64))
	if err == nil && c.Side%shrinkage != 0 {
		return fmt.Errorf("side %d is not a multiple of %d", c.Side, shrinkage)
	}
	return err
}

// Model is a convolutional panel encoder, and a rule network that all concepts share.
type Model struct {
	Config
	convolutions, embedding, concepts nn.Sequence
	relation                          nn.Sequence // describes how a concept changes along one row
	givenGap, lastGap                 *nn.Linear
	rule                              nn.Sequence
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	m, in := &Model{Config: c}, 1
	for i, stride := range []int{4, 2, 2} {
		s, out := s.At("convolutions", i), c.Channels<<i
		m.convolutions = append(m.convolutions,
			nn.NewConvProjection(s.In("conv"), in, out, nn.Filter{Size: 2 * stride, Stride: stride, Pad: stride / 2}),
			nn.NewBatchNorm(s.In("norm"), out), nn.Activation(tensor.ReLU))
		in = out
	}
	grid, embedding, concepts, relation, rule := c.Side/shrinkage, s.In("embedding"), s.In("concepts"), s.In("relation"), s.In("rule")
	m.embedding = nn.Sequence{
		nn.NewLinear(embedding.In("in"), grid*grid*in, c.Embedding),
		newBlocks(embedding, 1, c.Embedding),
	}
	m.concepts = nn.Sequence{
		nn.NewProjection(concepts.In("split"), c.Embedding, c.Concepts*c.ConceptWidth),
		nn.NewBatchNorm(concepts.In("norm"), c.Concepts*c.ConceptWidth),
	}
	m.relation = nn.Sequence{
		nn.NewLinear(relation.In("in"), columns*c.ConceptWidth, c.RuleWidth).Then(tensor.ReLU),
		nn.NewLinear(relation.In("hidden"), c.RuleWidth, c.RuleWidth).Then(tensor.ReLU),
		nn.NewLinear(relation.In("out"), c.RuleWidth, c.RuleWidth/2),
		nn.NewLayerNorm(relation.In("norm"), c.RuleWidth/2),
	}
	m.givenGap = nn.NewLinear(rule.In("given_gap"), c.RuleWidth/2, c.RuleWidth)
	m.lastGap = nn.NewProjection(rule.In("last_gap"), c.RuleWidth/2, c.RuleWidth)
	m.rule = nn.Sequence{newBlocks(rule, c.RuleBlocks, c.RuleWidth), nn.NewProjection(rule.In("score"), c.RuleWidth, 1)}
	return m
}

// Embed maps panels [n, side, side, 1] to [n, embedding].
func (m *Model) Embed(panels *autograd.Var) *autograd.Var {
	return m.embedding.Forward(m.convolutions.Forward(panels).Reshape(panels.Dim(0), -1))
}

// Describe maps embeddings [n, embedding] to concepts [n, concepts, concept width].
func (m *Model) Describe(embeddings *autograd.Var) *autograd.Var {
	return m.concepts.Forward(embeddings).Reshape(-1, m.Concepts, m.ConceptWidth)
}

// Score takes the concepts of each puzzle's context and then of its candidates,
// [puzzles, panels, concepts, concept width]. It returns log p(candidate | context),
// up to a constant of the puzzle, as [puzzles, candidates]. No candidate sees another.
func (m *Model) Score(concepts *autograd.Var) *autograd.Var {
	x, puzzles, candidates := concepts.Transpose(1, 2), concepts.Dim(0), concepts.Dim(1)-Context
	given := x.Narrow(2, 0, 2*columns).Reshape(puzzles, m.Concepts, 2, -1)
	begun := x.Narrow(2, 2*columns, columns-1).Reshape(puzzles, m.Concepts, 1, -1)
	completed := autograd.Concat(3, begun.Expand(begun.Shape().With(2, candidates)...), x.Narrow(2, Context, candidates))
	rows := m.relation.Forward(autograd.Concat(2, given, completed)) // [puzzles, concepts, 2+candidates, rule width/2]

	// Whatever the first two rows agree on is a rule, which the last must keep.
	first, second, last := rows.Narrow(2, 0, 1), rows.Narrow(2, 1, 1), rows.Narrow(2, 2, candidates)
	x = m.lastGap.Forward(last.Sub(first.Add(second).Scale(0.5)).Square())
	x = x.Add(m.givenGap.Forward(first.Sub(second).Square())) // [puzzles, concepts, candidates, rule width]
	return m.rule.Forward(x).Sum(1, 3).Scale(float32(1 / math.Sqrt(float64(m.Concepts))))
}

// Loss is the cross-entropy of choosing each puzzle's first candidate, from the
// concepts of all the puzzles' panels in the order that [Model.Score] takes.
func (m *Model) Loss(concepts *autograd.Var, puzzles int) *autograd.Var {
	scores := m.Score(concepts.Reshape(puzzles, -1, m.Concepts, m.ConceptWidth))
	return nn.CrossEntropy(scores, make([]int, puzzles))
}

// A block is a pre-norm residual feed-forward layer.
type block struct {
	norm *nn.LayerNorm
	mlp  *nn.FeedForward
}

// newBlocks returns count blocks, followed by a layer norm.
func newBlocks(s nn.Scope, count, width int) (layers nn.Sequence) {
	for i := range count {
		s := s.At("blocks", i)
		layers = append(layers, block{nn.NewLayerNorm(s.In("norm"), width), nn.NewFeedForward(s.In("mlp"), width, width, tensor.ReLU)})
	}
	return append(layers, nn.NewLayerNorm(s.In("norm"), width))
}

func (b block) Forward(x *autograd.Var) *autograd.Var { return b.mlp.AddTo(x, b.norm.Forward(x)) }
