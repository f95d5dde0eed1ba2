package reasoning

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/train"
)

// angleWeight is small because the protractor's gradient is clipped together with the decoder's.
const angleWeight = 0.1

// drawingLoss teaches the decoder to draw a panel from its concepts and its
// angles, and the protractor to read those angles.
func (c *course) drawingLoss(s *train.Step, b batch) *autograd.Var {
	t := s.Tape
	dealt, _ := b.dealt(t)
	if c.model.Protractor == nil {
		return t.MeanInShares(len(dealt), func(first, count int) *autograd.Var {
			panels := dealt[first:][:count]
			return c.redraw(c.ink(t, c.upright(panels)), panels, nil)
		})
	}
	var ink *autograd.Var // of this rank's share, as are the angles
	var angles []int
	read := t.MeanInShares(len(dealt), func(first, count int) *autograd.Var {
		var odds []float32
		angles, odds = anglesOf(dealt[first:][:count], randomAngles(s.Rand))
		ink = c.ink(t, dealt[first:][:count])
		return nn.SoftCrossEntropy(c.model.Protractor.Logits(ink), t.Input(odds, count, contrastive.Places, contrastive.Angles))
	})
	drawn := t.MeanInShares(len(dealt), func(first, count int) *autograd.Var { return c.redraw(ink, dealt[first:][:count], angles) })
	return logged(s, "ink", drawn).Add(logged(s, "angles", read).Scale(angleWeight))
}

// redraw is the error of drawing panels from their traits or, with no labels, from what the encoder sees in their ink.
func (c *course) redraw(ink *autograd.Var, panels []panel, angles []int) *autograd.Var {
	var concepts *autograd.Var
	if t := ink.Tape(); c.labelled {
		concepts, _, _ = label(t, panels)
	} else {
		t.NoGrad(func() { concepts = c.model.Encoder.Forward(ink) })
	}
	// Passing by the sigmoid's slope gives the gradient of cross-entropy, without its logarithms.
	logits := c.model.Decoder.Logits(concepts, angles)
	return nn.MSE(logits.StraightThrough(logits.Detach().Sigmoid()), ink)
}

// upright removes the angles that labels give. A decoder that is not told them would draw their blur.
func (c *course) upright(panels []panel) []panel {
	panels = slices.Clone(panels)
	for i, panel := range panels {
		if symbols, ok := panel.(raven.Panel); ok && c.labelled {
			panels[i] = symbols.Unrotated()
		}
	}
	return panels
}

func randomAngles(rng *rand.Rand) (angles [contrastive.Places]int) {
	for place := range angles {
		angles[place] = rng.IntN(contrastive.Angles)
	}
	return angles
}

// anglesOf returns the angle in each place of each panel, and the odds of every angle there. Where
// a panel has none, the odds are even and the angle is a spare one, which the decoder learns to ignore.
func anglesOf(panels []panel, spare [contrastive.Places]int) (angles []int, odds []float32) {
	odds = slices.Repeat([]float32{1.0 / contrastive.Angles}, len(panels)*contrastive.Places*contrastive.Angles)
	for i, panel := range panels {
		angles = append(angles, spare[:]...)
		symbols, ok := panel.(raven.Panel)
		if !ok {
			continue
		}
		for place, e := range symbols.Labels() {
			if e.Type == raven.Absent {
				continue
			}
			at := i * contrastive.Places
			if place > 0 { // it does not fill the panel
				at += 1 + ravenPlaces[place].cell
			}
			own := odds[at*contrastive.Angles:][:contrastive.Angles]
			clear(own)
			angles[at], own[e.Angle] = int(e.Angle), 1
		}
	}
	return angles, odds
}
