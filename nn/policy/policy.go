// Package policy is the policy-value network of GAG MCTS: a ViT reads the
// board, a text encoder reads the prompt, and a transformer fuses the two.
//
// Each patch of the board then rates every shape at every cell within it, and a
// move takes the rating of the cell where its piece would land. So "a small
// triangle at the top left" is one thing to learn, whichever piece it hangs on.
package policy

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vit"
	"github.com/gestalt/gestalt/tensor"
)

// Config is the size of a [Model].
type Config struct {
	Cells  int                  `json:"cells" toml:"cells"` // along a patch's side, at which moves are rated
	Board  vit.Config           `json:"board" toml:"board"`
	Fusion nn.TransformerConfig `json:"fusion" toml:"fusion"`
	Game   Game                 `json:"game" toml:"-"`
	Text   *text.Config         `json:"text,omitempty" toml:"-"` // its own text encoder, or nil
}

// Game is the sizes that come from the rules.
type Game struct {
	Actions int `json:"actions"`
	Shapes  int `json:"shapes"`
	Kinds   int `json:"kinds"`
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	err := cmp.Or(nn.Within("cells", c.Cells, 1, 32), nn.Section("board", c.Board), nn.Section("fusion", c.Fusion),
		nn.Within("actions", c.Game.Actions, 1, 1<<20), nn.Within("shapes", c.Game.Shapes, 1, 1024), nn.Within("kinds", c.Game.Kinds, 1, 1024))
	if c.Text != nil {
		err = cmp.Or(err, nn.Section("text", c.Text))
	}
	switch {
	case err != nil:
		return err
	case c.Fusion.Width != c.Board.Width:
		return fmt.Errorf("the fusion's width %d is not the board's %d", c.Fusion.Width, c.Board.Width)
	}
	return nn.Within("cells across the board", c.Board.Side/c.Board.Patch*c.Cells, 1, 128)
}

// A Position is what the network sees of a state.
type Position struct {
	Board     []float32 // [side, side, channels]
	Remaining []int     // pieces of each kind
	Moves     []Move    // the legal ones; at least one
}

// A Move is an action, with the shape that it places and where.
type Move struct {
	Action, Shape int
	X, Y          float32 // from 0 to 1 across the board
}

// Model gives a prior over moves and the reward to expect.
type Model struct {
	Config
	Prompt  text.Encoder
	Vision  *vit.Model
	Goal    *nn.Linear
	Fuser   *nn.Encoder
	Norm    *nn.LayerNorm
	Ratings *nn.Linear
	Habits  *nn.Param // [actions], which learns the joints that are snug anywhere
	Value   *nn.FeedForward
}

// New builds a model that reads prompts with an encoder of the given size, unless c has its own.
func New(s nn.Scope, c Config, prompt text.Config) *Model {
	prompt = *cmp.Or(c.Text, &prompt)
	width, value := c.Fusion.Width, s.In("value")
	return &Model{
		Config:  c,
		Prompt:  text.New(s.In("text"), prompt),
		Vision:  vit.New(s.In("board"), c.Board),
		Goal:    nn.NewLinear(s.In("goal"), prompt.Width+2*c.Game.Kinds, width),
		Fuser:   nn.NewEncoder(s.In("fusion"), c.Fusion, tensor.GELU),
		Norm:    nn.NewLayerNorm(s.In("norm"), width),
		Ratings: nn.NewProjection(s.In("ratings"), width, c.Cells*c.Cells*c.Game.Shapes),
		Habits:  s.Param("habits", nn.Constant(0), c.Game.Actions),
		Value: &nn.FeedForward{
			Path: value.Path(),
			Up:   nn.NewLinear(value.In("up"), width, width).Then(tensor.GELU),
			Down: nn.NewLinear(value.In("down"), width, 1),
		},
	}
}

// Forward judges positions, given their prompts [batch, width] from m.Prompt.
// It returns values [batch], and logits [batch, most moves] in the order of
// each position's Moves, padded with a logit so low that it has no probability.
func (m *Model) Forward(prompts *autograd.Var, positions []Position) (logits, values *autograd.Var) {
	t := prompts.Tape()
	boards, stock := m.inputs(t, positions)
	goal := m.Goal.Forward(autograd.Concat(1, prompts, stock)).Unsqueeze(1) // [batch, 1, width]
	x := autograd.Concat(1, goal, m.Vision.Tokens(boards).Add(goal))        // [batch, 1+tokens, width]
	x = m.Norm.Forward(m.Fuser.Forward(x, autograd.Mask{}))

	patches := m.Board.Patches()                                         // the last tokens
	ratings := m.Ratings.Forward(x.Narrow(1, x.Dim(1)-patches, patches)) // [batch, patches, cells·cells·shapes]
	return m.rate(ratings, positions), m.Value.Forward(x.Select(1, 0)).Reshape(-1)
}

// inputs returns the boards, and two numbers for each kind of piece: whether
// any is left, and how many.
func (m *Model) inputs(t *autograd.Tape, positions []Position) (boards, stock *autograd.Var) {
	side, counts := m.Board.Side, make([]float32, 0, len(positions)*2*m.Game.Kinds)
	pixels := t.New(len(positions), side, side, m.Board.Channels)
	for i, p := range positions {
		pixels.Narrow(0, i, 1).SetFloats(p.Board)
		for _, n := range p.Remaining {
			counts = append(counts, float32(min(n, 1)), float32(n)/2)
		}
	}
	return t.Const(pixels), t.Input(counts, len(positions), 2*m.Game.Kinds)
}

// habitGain lets a habit reach its size in a few hundred steps, though Adam
// moves it by no more than the learning rate in each.
const habitGain = 8

// rate picks each move's rating and adds its habit.
func (m *Model) rate(ratings *autograd.Var, positions []Position) *autograd.Var {
	t, batch, most := ratings.Tape(), len(positions), 0
	for _, p := range positions {
		most = max(most, len(p.Moves))
	}
	spots, actions, padding := make([]int, batch*most), make([]int, batch*most), make([]float32, batch*most)
	for i, p := range positions {
		for j, move := range p.Moves {
			spots[i*most+j], actions[i*most+j] = i*ratings.Dim(1)*ratings.Dim(2)+m.spot(move), move.Action
		}
		for j := len(p.Moves); j < most; j++ {
			padding[i*most+j] = -1e4
		}
	}
	habits := m.Habits.On(t).Scale(habitGain).Gather(t.Indices(actions, batch, most))
	return ratings.Reshape(-1).Gather(t.Indices(spots, batch, most)).Add(habits).Add(t.Input(padding, batch, most))
}

// spot is a move's index in one position's ratings.
func (m *Model) spot(move Move) int {
	patches, cells := m.Board.Side/m.Board.Patch, m.Cells
	nearest := func(at float32) int { return min(max(0, int(at*float32(patches*cells)+0.5)), patches*cells-1) }
	x, y := nearest(move.X), nearest(move.Y)
	patch, cell := y/cells*patches+x/cells, y%cells*cells+x%cells
	return (patch*cells*cells+cell)*m.Game.Shapes + move.Shape
}
