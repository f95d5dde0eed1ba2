package reasoning

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/train"
)

type likelihoodConfig struct {
	// Lambda weighs the tokenizer's loss while the solver trains. At 0 the tokenizer is frozen.
	Lambda float32 `toml:"lambda"`
	// WarmStart is the share of the solver's stage over which its two aids fade
	// away: panels decoded from their own concepts, and more forgetting.
	WarmStart  float64 `toml:"warm_start"`
	Forget     float64 `toml:"forget"`     // after the warm start; see [ucgs.Lesson]
	Unprompted int     `toml:"unprompted"` // panels of each problem
	generativePlan
	Model ucgs.Config `toml:"model"`
}

// Validate implements [nn.Config].
func (c likelihoodConfig) Validate() error {
	if !c.teaches(c.Model.Score) {
		return fmt.Errorf("the score %q needs unprompted above 0, and with two ratios forget too", c.Model.Score)
	}
	return cmp.Or(nn.Within("lambda", c.Lambda, 0, 1e6), nn.Within("warm_start", c.WarmStart, 0, 1), nn.Within("forget", c.Forget, 0, 1),
		nn.Within("unprompted", c.Unprompted, 0, matrixPanels), nn.Section("model", c.Model), c.validate(c.Model.Positions))
}

// teaches reports whether the model learns all that a score asks of it.
func (c likelihoodConfig) teaches(score ucgs.Score) bool {
	switch score {
	case ucgs.Ratio:
		return c.Unprompted > 0
	case ucgs.TwoRatios:
		return c.Unprompted > 0 && c.Forget > 0
	}
	return true
}

// ownPanels is how many panels of each problem are decoded from their own concepts at first.
const ownPanels = 2

// lesson says what to learn from some matrices, when a share of the stage is done.
func (c likelihoodConfig) lesson(rng *rand.Rand, rowsCommute []bool, progress float64) ucgs.Lesson {
	some := func(each float64) (panels []int) {
		for i := range int(each * float64(len(rowsCommute))) {
			panels = append(panels, i%len(rowsCommute)*matrixPanels+rng.IntN(matrixPanels))
		}
		return panels
	}
	aid := min(1, max(0, 2-2*progress/c.WarmStart)) // in full for half of the warm start
	return ucgs.Lesson{Questions: c.ask(rng, rowsCommute), Own: some(aid * ownPanels), Unprompted: some(float64(c.Unprompted)), Forget: max(aid, c.Forget)}
}

func trainLikelihood(ctx context.Context, o train.Options) error {
	c, err := train.Configure(o, likelihoodPresets)
	if err != nil {
		return err
	}
	d, err := openSolved(o, c.Model.Tokenizer.Side, c.PGMShare)
	if err != nil {
		return err
	}
	if err := train.Afford(ucgs.New, c.Model); err != nil {
		return err
	}
	scope := o.NewScope()
	model := ucgs.New(scope, c.Model)
	step := c.frozenStep(o, d, model)
	if c.Lambda > 0 {
		step = c.tuningStep(o, d, model)
	}
	estimator := solve.NewLikelihood(model, o.Device())
	stages, err := c.stages(o, d, model.VQVAE, scope, c.Solver.stage("solver", scope.Params(), step), estimator)
	if err != nil {
		return err
	}
	c.compareScores(&stages[len(stages)-1], *estimator, d.validation(c.Solver.Validation))
	return train.Run(ctx, o, train.Recipe{Name: "ucgs", Method: Likelihood, Config: c, Kind: ucgs.Kind, Model: c.Model, Params: scope.Params(), Stages: stages})
}

// frozenStep trains on cached tokens. No gradient reaches the tokenizer, so it stays as it is.
func (c likelihoodConfig) frozenStep(o train.Options, d solvedMatrices, model *ucgs.Model) func(*train.Step, *train.Adam) error {
	cache := newCache(o, d, c.Problems, func(images *autograd.Var) []uint16 { return convert[uint16](model.VQVAE.Encode(images).Ints()) })
	return func(s *train.Step, adam *train.Adam) error {
		tokens, rowsCommute, err := cache.draw(s, c.Solver.Batch)
		if err != nil {
			return err
		}
		return s.MinimizeInParts("loss", c.Solver.Batch, problemsPerPart, func(t *autograd.Tape, first, count int) *autograd.Var {
			lesson := c.lesson(t.Random(), rowsCommute[first:][:count], s.Progress())
			return model.Loss(t, convert[int](slices.Concat(tokens[first:][:count]...)), lesson)
		}, adam)
	}
}

// tuningStep trains the tokenizer too, and so starts from pixels: equation 9 of the paper.
func (c likelihoodConfig) tuningStep(o train.Options, d solvedMatrices, model *ucgs.Model) func(*train.Step, *train.Adam) error {
	var panels panelBatch
	return func(s *train.Step, adam *train.Adam) error {
		panels.clear()
		var rowsCommute []bool
		for range c.Solver.Batch {
			m, err := d.random(o.Rand("matrix", s.Rand.IntN(c.Problems)))
			if err != nil {
				return err
			}
			panels.add(m, d.side, c.Tokenizer, 0, matrixPanels)
			rowsCommute = append(rowsCommute, m.rowsCommute)
		}
		embedded, rebuilding := panels.loss(s, model.VQVAE, d.side, c.Tokenizer.Invariance)
		return s.Minimize("loss", model.TuningLoss(embedded, c.lesson(s.Rand, rowsCommute, s.Progress())).Add(rebuilding.Scale(c.Lambda)), adam)
	}
}

// compareScores adds to a stage's validation the accuracy of the scores that the model does not use.
func (c likelihoodConfig) compareScores(stage *train.Stage, estimator solve.Likelihood, problems eval.Matrices) {
	validate, own := stage.Validate, cmp.Or(estimator.Score, ucgs.LogLikelihood)
	stage.Validate = func(ctx context.Context) (train.Metrics, error) {
		metrics, err := validate(ctx)
		for _, estimator.Score = range ucgs.Scores {
			if err != nil || estimator.Score == own || !c.teaches(estimator.Score) {
				continue
			}
			var figures []eval.Figure
			if figures, err = problems.Accuracy(ctx, &estimator); err == nil {
				metrics["accuracy_by_"+string(estimator.Score)] = figures[0].Percent
			}
		}
		return metrics, err
	}
}
