package policy_test

import (
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/policy"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vit"
)

func TestTrainsLikePyTorch(t *testing.T) {
	layers := func(n int) nn.TransformerConfig {
		return nn.TransformerConfig{Layers: n, Width: 8, Heads: 2, Hidden: 12}
	}
	config := policy.Config{
		Cells: 2, Board: vit.Config{Side: 8, Channels: 3, Patch: 4, TransformerConfig: layers(2)}, Fusion: layers(1),
		Game: policy.Game{Actions: 7, Shapes: 3, Kinds: 2},
	}
	var m *policy.Model
	file := reference.Open(t, "policy")
	params := file.Restore(func(s nn.Scope) {
		m = policy.New(s, config, text.Config{Vocabulary: text.Vocabulary{"b", "c", "d", "e", "f"}, TransformerConfig: layers(0)})
	})

	move := func(action, shape int, x, y float32) policy.Move {
		return policy.Move{Action: action, Shape: shape, X: x, Y: y}
	}
	boards := file.Tensor("x").Floats()
	positions := []policy.Position{
		{Board: boards[:192], Remaining: []int{3, 0}, Moves: []policy.Move{move(0, 0, 0, 0.1), move(2, 1, 0.75, 0.2), move(6, 2, 0.3, 0.5)}},
		{Board: boards[192:], Remaining: []int{1, 2}, Moves: []policy.Move{move(2, 2, 0.5, 0.7), move(5, 0, 1, 0.95)}},
	}
	file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
		logits, values := m.Forward(m.Prompt.Forward(tape, []string{"d b e", "c"}), positions)
		return nn.CrossEntropy(logits, []int{1, 1}).Add(nn.MSE(values, tape.Input([]float32{0.5, -1}, 2)))
	})
}
