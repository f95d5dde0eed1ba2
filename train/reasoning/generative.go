package reasoning

import (
	"cmp"
	"context"
	"image"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/train"
)

// A generativePlan is what UCGS-T and its ablations share: a tokenizer learns to
// rebuild panels, and then a solver to predict what it makes of one from the other eight.
type generativePlan struct {
	PGMShare float64 `toml:"pgm_share"` // of the matrices; the rest are of the RAVEN family
	Problems int     `toml:"problems"`  // in the solver's training set, which is cached
	Targets  int     `toml:"targets"`   // panels predicted in each problem
	// LastShare is the chance that a target other than the first is also the last
	// panel, of the matrix with its rows in another order. Only generated RAVEN allows that.
	LastShare float64 `toml:"last_share"`
	// TokenizerFrom names a model or run whose tokenizer replaces the first stage.
	TokenizerFrom string `toml:"tokenizer_from"`

	Tokenizer tokenizerPlan `toml:"tokenizer"`
	Solver    schedule      `toml:"solver"`
}

func (p generativePlan) validate(positions int) error {
	return cmp.Or(nn.Within("pgm_share", p.PGMShare, 0, 1), nn.Within("problems", p.Problems, 1, 1e7),
		nn.Within("targets", p.Targets, 1, matrixPanels), nn.Within("last_share", p.LastShare, 0, 1),
		nn.Within("positions", positions, matrixPanels, 256), nn.Section("tokenizer", p.Tokenizer), nn.Section("solver", p.Solver))
}

const (
	problemsPerPart  = 8 // of a batch: a few hundred tokens
	picturedProblems = 7 // the height of the picture of generated answers
)

// stages returns the tokenizer's stage, and then the solver's with its validation and picture.
func (p generativePlan) stages(o train.Options, d solvedMatrices, tokenizer vqvae.Autoencoder, scope nn.Scope,
	solver train.Stage, estimator solve.Generator) ([]train.Stage, error) {
	keepMostAccurate(&solver, estimator, d.validation(p.Solver.Validation))
	solver.Finish = func(_ context.Context, folder string) error {
		return saveAnswers(folder, estimator, d.validation(picturedProblems), o.Rand("answers", 0))
	}
	scope = scope.In(ucgs.TokenizerPath)
	if p.TokenizerFrom != "" {
		return []train.Stage{solver}, borrowTokenizer(p.TokenizerFrom, scope)
	}
	return []train.Stage{tokenizerStage(tokenizer, scope, p.Tokenizer, d), solver}, nil
}

// ask poses the plan's questions about matrices whose panels are numbered one after another.
func (p generativePlan) ask(rng *rand.Rand, rowsCommute []bool) (q ucgs.Questions) {
	const row, last = 3, matrixPanels - 1
	for i, commute := range rowsCommute {
		rows, others := []int{0, 1, 2}, rng.Perm(last)
		if commute {
			rows = rng.Perm(row)
		}
		for target := range p.Targets {
			panels, missing := make([]int, matrixPanels), last
			for position := range panels {
				panels[position] = i*matrixPanels + rows[position/row]*row + position%row
			}
			if target > 0 && (!commute || rng.Float64() >= p.LastShare) {
				missing = others[target-1]
			}
			q.Add(panels, missing)
			if commute && p.LastShare > 0 {
				rows = slices.Concat(rows[1:], rows[:1])
			}
		}
	}
	return q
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
