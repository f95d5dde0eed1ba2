package contrastive

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
)

const (
	// Places counts where a shape can be: first filling the panel, and then in each cell.
	Places = 1 + Cells
	// Angles counts the turns that a shape can have.
	Angles = 8
)

// A Protractor reads the angle of the shape in each place of a panel.
//
// No rule governs angles, so no concept holds them and they play no part in a score.
// But a shape keeps its angle along a row, and a drawn answer should too.
type Protractor struct{ encoder *Encoder }

func newProtractor(s nn.Scope, c Config) *Protractor {
	if c.AngleChannels == 0 {
		return nil
	}
	return &Protractor{newEncoder(s, Config{Side: c.Side, Channels: c.AngleChannels, Embedding: 4 * c.AngleChannels,
		Concepts: Places, CellConcepts: 1, ConceptWidth: Angles})}
}

// Logits maps panels [n, side, side, 1] to the evidence for each angle, [n, places, angles].
// A square leaves four angles open, and a circle or an empty place all of them.
func (p *Protractor) Logits(panels *autograd.Var) *autograd.Var {
	return p.encoder.Logits(p.encoder.See(panels))
}

// Shared returns the angle in each place that best fits all the panels.
func (p *Protractor) Shared(panels *autograd.Var) []int {
	return p.Logits(panels).Sum(0).ArgMax().Ints()
}
