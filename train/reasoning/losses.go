package reasoning

import (
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/train"
)

// logged records a term of a step's loss, and returns it.
func logged(s *train.Step, name string, term *autograd.Var) *autograd.Var {
	s.Log(name, float64(term.Item()))
	return term
}

// label returns the panels' traits as concepts, from -1 to 1. For each small
// shape, it also returns which of all the panels' cells holds it, and its levels.
func label(t *autograd.Tape, panels []panel) (concepts *autograd.Var, cells, levels []int) {
	traits := make([]float32, 0, len(panels)*numTraits*traitWidth)
	for i, panel := range panels {
		l := labelsOf(panel)
		for _, trait := range l.traits {
			traits = append(traits, trait[:]...)
		}
		for _, shape := range l.shapes {
			cells, levels = append(cells, i*contrastive.Cells+shape.cell), append(levels, shape.levels[:]...)
		}
	}
	return t.Input(traits, len(panels), numTraits, traitWidth).Affine(2, -1), cells, levels
}

// perceive encodes a batch. If the run has labels, it also returns the loss, in
// nats a panel, of naming the traits and the shape in each cell; otherwise zero.
func (c *course) perceive(s *train.Step, b batch) (concepts, loss *autograd.Var) {
	t := s.Tape
	var cells *autograd.Var
	panels, restore := b.dealt(t)
	logits := restore(t.InShares(len(panels), func(first, count int) *autograd.Var {
		seen := c.model.Encoder.See(c.ink(t, panels[first:][:count]))
		cells = restore(t.Share().Join(seen))
		return c.model.Encoder.Logits(seen)
	}))
	loss = t.Const(t.Zeros())
	if c.readout == nil {
		return logits.Tanh(), loss
	}
	traits, occupied, levels := label(t, b.panels)
	for _, g := range b.groups { // tanh x = 2·sigmoid(2x) - 1
		term := nn.BinaryCrossEntropy(g.of(logits).Scale(2), g.of(traits).Affine(0.5, 0.5)).Scale(float32(numTraits * traitWidth))
		loss = loss.Add(logged(s, g.name+"_traits", term).Scale(float32(g.size)))
	}
	if n := len(occupied); n > 0 {
		named := c.readout.Forward(cells.Reshape(-1, cells.Dim(-1)).Gather(t.Indices(occupied, n)))
		loss = loss.Add(logged(s, "shapes", nn.CrossEntropy(named.Reshape(-1, shapeLevels), levels)).Scale(float32(len(levels))))
	}
	return logits.Tanh(), loss.Scale(1 / float32(len(b.panels)))
}

// reason returns the loss, for each lesson, of predicting panels from the concepts of a batch.
func (c *course) reason(s *train.Step, b batch, concepts *autograd.Var) *autograd.Var {
	loss, lessons := s.Tape.Const(s.Tape.Zeros()), 0
	for _, g := range b.groups {
		losses := c.complete
		if g.task == puzzle.OddOneOut {
			losses = c.singleOut
		}
		choice, surprise := losses(s.Rand, g, g.of(concepts))
		both := logged(s, g.name+"_choice", choice).Add(logged(s, g.name+"_surprise", surprise).Scale(c.SurpriseWeight))
		loss, lessons = loss.Add(both.Scale(float32(len(g.lessons)))), lessons+len(g.lessons)
	}
	return loss.Scale(1 / float32(lessons))
}

// predict is the predictor's Forward, with the gaps divided among any ranks.
func (c *course) predict(table *autograd.Var, gaps []contrastive.Gap) (whole contrastive.Prediction) {
	t := table.Tape()
	whole.Means = t.InShares(len(gaps), func(first, count int) *autograd.Var {
		p := c.model.Predictor.Forward(table, gaps[first:][:count])
		whole.LogOdds, whole.LogSpreads = t.Share().Join(p.LogOdds), t.Share().Join(p.LogSpreads)
		return p.Means
	})
	return whole
}

// gap hides one position of the group's i-th lesson.
func (g group) gap(i, missing int) contrastive.Gap {
	panels := make([]int, g.lessons[i].positions)
	for position := range panels {
		panels[position] = i*len(g.lessons[i].panels) + position
	}
	return contrastive.Gap{Panels: panels, Missing: missing}
}

// complete has two losses. Choice is that of ranking each lesson's last panel above
// the wrong ones. Surprise is -log p of a panel hidden at any position.
func (c *course) complete(rng *rand.Rand, g group, concepts *autograd.Var) (choice, surprise *autograd.Var) {
	n, last, rowsOnly := len(g.lessons), g.lessons[0].positions-1, g.byRows && rng.IntN(2) == 0
	ends, anywhere, places, hidden := make([]contrastive.Gap, n), make([]contrastive.Gap, n), make([]int, n), make([]int, n)
	for i := range n {
		places[i] = rng.IntN(last + 1)
		ends[i], anywhere[i] = g.gap(i, last), g.gap(i, places[i])
		ends[i].RowsOnly, anywhere[i].RowsOnly, hidden[i] = rowsOnly, rowsOnly, anywhere[i].Panels[places[i]]
	}
	lessons := concepts.Reshape(n, -1, concepts.Dim(1), concepts.Dim(2))
	scores := c.predict(concepts, ends).Scores(lessons.Narrow(1, last, lessons.Dim(1)-last))
	choice = nn.CrossEntropy(scores.Scale(c.Sharpness), make([]int, n))
	if g.task == puzzle.SVRT { // the classes overlap, so what tells them apart is not what is typical of either
		return choice, concepts.Tape().Const(concepts.Tape().Zeros())
	}

	// An encoder would avoid surprise by seeing nothing, so it never learns from
	// being the target. Nor does it from being the context, if it has labels.
	fixed, context := concepts.Detach(), concepts
	if c.labelled {
		context = fixed
	}
	prediction := c.predict(garble(rng, context, c.Garble), anywhere)
	likelihood := prediction.Scores(fixed.Gather(fixed.Tape().Indices(hidden, n, 1)))
	switch {
	case !c.labelled: // telling the hidden panel from the rest of its puzzle is a second choice, for free
		choice = choice.Add(nn.CrossEntropy(prediction.Scores(lessons.Narrow(1, 0, last+1)).Scale(c.Sharpness), places).Scale(0.5))
	case !concepts.NeedsGrad(): // with no encoder to mislead, the last panel counts too
		likelihood = autograd.Concat(1, likelihood, scores.Narrow(1, 0, 1))
	}
	return choice, likelihood.Mean().Neg()
}

// garble replaces each concept, by some chance, with that of a random panel. A
// predictor that has only seen flawless contexts is confidently wrong on any other.
func garble(rng *rand.Rand, concepts *autograd.Var, chance float64) *autograd.Var {
	panels, each := concepts.Dim(0), concepts.Dim(1)
	rows := make([]int, panels*each)
	for i := range rows {
		if rows[i] = i; rng.Float64() < chance {
			rows[i] = rng.IntN(panels)*each + i%each
		}
	}
	return concepts.Reshape(panels*each, -1).Gather(concepts.Tape().Indices(rows, panels, each))
}

// singleOut is complete for odd-one-out lessons. Each figure is predicted from the
// others: the odd one should score lowest, and the rest should be no surprise.
func (c *course) singleOut(_ *rand.Rand, g group, concepts *autograd.Var) (choice, surprise *autograd.Var) {
	var gaps []contrastive.Gap
	var odd, usual []int
	for i, l := range g.lessons {
		odd = append(odd, l.odd)
		for position := range l.positions {
			if position != l.odd {
				usual = append(usual, len(gaps))
			}
			gaps = append(gaps, g.gap(i, position))
		}
	}
	scores := func(concepts *autograd.Var) *autograd.Var {
		return c.predict(concepts, gaps).Scores(concepts.Unsqueeze(1))
	}
	each := scores(concepts)
	choice = nn.CrossEntropy(each.Reshape(len(odd), -1).Scale(-c.Sharpness), odd)
	if concepts.NeedsGrad() {
		each = scores(concepts.Detach())
	}
	return choice, each.Gather(concepts.Tape().Indices(usual, len(usual))).Mean().Neg()
}
