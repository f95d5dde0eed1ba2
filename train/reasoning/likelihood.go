package reasoning

import (
	"cmp"
	"context"
	"image"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/train"
)

type likelihoodConfig struct {
	Targets   int         `toml:"targets"` // positions predicted in each problem: the last, and random others
	Model     ucgs.Config `toml:"model"`
	Tokenizer schedule    `toml:"tokenizer"`
	Solver    schedule    `toml:"solver"`
}

// Validate implements [nn.Config].
func (c likelihoodConfig) Validate() error {
	return cmp.Or(nn.Within("targets", c.Targets, 1, matrixPanels), nn.Section("model", c.Model),
		nn.Within("positions", c.Model.Positions, matrixPanels, 256), nn.Section("tokenizer", c.Tokenizer), nn.Section("solver", c.Solver))
}

const (
	problemsPerPart  = 4 // of a batch: a few hundred tokens
	picturedProblems = 7 // the height of the picture of generated answers
)

func trainLikelihood(ctx context.Context, o train.Options) error {
	c, err := train.Configure(o, likelihoodPresets)
	if err != nil {
		return err
	}
	d, err := openData(o, c.Model.Tokenizer.Side)
	if err != nil {
		return err
	}
	scope := o.NewScope()
	model := ucgs.New(scope, c.Model)

	// No gradient reaches the tokenizer in this stage, so it stays as it is.
	stage := c.Solver.stage("solver", scope.Params(), func(s *train.Step, adam *train.Adam) error {
		panels, err := d.draw(s, c.Solver.Batch, 0, matrixPanels)
		if err != nil {
			return err
		}
		var tokens []int
		s.Tape.NoGrad(func() { tokens = model.VQVAE.Encode(panels).Ints() })
		s.Tape.Reset()
		const last = matrixPanels - 1
		hidden := append(s.Rand.Perm(last)[:c.Targets-1], last)
		length := len(tokens) / c.Solver.Batch
		return s.MinimizeInParts("loss", c.Solver.Batch, problemsPerPart, func(t *autograd.Tape, first, count int) *autograd.Var {
			return model.Loss(t, tokens[first*length:][:count*length], matrixPanels, hidden)
		}, adam)
	})
	solver := solve.NewLikelihood(model, o.Device())
	keepMostAccurate(&stage, solver, d.validation(c.Solver.Validation))
	stage.Finish = func(_ context.Context, folder string) error {
		return saveAnswers(folder, solver, d.validation(picturedProblems), o.Rand("answers", 0))
	}
	return train.Run(ctx, o, train.Recipe{Name: "ucgs", Method: Likelihood, Config: c, Kind: ucgs.Kind, Model: c.Model, Params: scope.Params(),
		Stages: []train.Stage{tokenizerStage(model.VQVAE, scope.In(ucgs.TokenizerPath), c.Tokenizer, d), stage}})
}

// saveAnswers draws a row for each problem: its context, its answer and a generated one.
func saveAnswers(folder string, solver solve.Generator, problems eval.Matrices, rng *rand.Rand) error {
	var panels []*image.Gray
	for i := range problems.Files {
		p, err := problems.Load(i)
		if err != nil {
			return err
		}
		generated, err := solver.Generate(solve.LastPanel(p), rng)
		if err != nil {
			return err
		}
		panels = append(append(panels, p.Context...), p.Candidates[p.Answer], generated)
	}
	return savePicture(folder, "answers.png", matrixPanels+1, panels)
}
