// Package reasoning has the recipes of "train ucgs" and "train vqvae".
//
// With no data folder they train on fresh problems from the generators. With one,
// they train on its files, and validate on those of its validation split.
package reasoning

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/train"
)

// The methods of [UCGS], besides its [Ablations].
const (
	Contrastive  = "contrastive"   // all four tasks, with the generators' labels of each panel
	NoAttributes = "no-attributes" // the same model on matrices alone, with no labels but the answer
	Likelihood   = "likelihood"    // the paper's: a tokenizer, and then UCGS-T
)

// UCGS trains a solver of puzzles. Its usual method is [Contrastive],
// but [Likelihood] for the paper's preset.
func UCGS(ctx context.Context, o train.Options) error {
	if o.Preset == "paper" {
		o.Method = cmp.Or(o.Method, Likelihood)
	}
	method, err := o.ChooseMethod(append([]string{Contrastive, NoAttributes, Likelihood}, Ablations()...)...)
	if err != nil {
		return err
	}
	if method == Likelihood {
		return trainLikelihood(ctx, o)
	} else if slices.Contains(Ablations(), method) {
		return trainAblation(ctx, o, method)
	}
	if method == Contrastive && o.Data != "" {
		method = NoAttributes
		if o.Progress != nil {
			fmt.Fprintf(o.Progress, "files have no attribute labels, so the method is %s\n", method)
		}
	}
	return trainContrastive(ctx, o, method)
}

// A schedule is the length and pace of one stage.
type schedule struct {
	Steps         int              `toml:"steps"`
	Batch         int              `toml:"batch"`          // panels for a tokenizer, and otherwise problems
	ValidateEvery int              `toml:"validate_every"` // 0 for only at the end
	Validation    int              `toml:"validation"`     // how many panels or problems, at most
	Adam          train.AdamConfig `toml:"adam"`
}

// Validate implements [nn.Config].
func (s schedule) Validate() error {
	return cmp.Or(nn.Within("steps", s.Steps, 1, 1e9), nn.Within("batch", s.Batch, 1, 4096),
		nn.Within("validate_every", s.ValidateEvery, 0, 1e9), nn.Within("validation", s.Validation, 1, 1e6), nn.Section("adam", s.Adam))
}

// stage returns a stage in which step moves params.
func (s schedule) stage(name string, params nn.Params, step func(*train.Step, *train.Adam) error) train.Stage {
	adam := train.NewAdam(params, s.Adam)
	return train.Stage{Name: name, Steps: s.Steps, ValidateEvery: s.ValidateEvery, Optimizers: []*train.Adam{adam},
		Step: func(s *train.Step) error { return step(s, adam) }}
}

// keepMostAccurate has a stage end with the weights that solved the most problems.
func keepMostAccurate(stage *train.Stage, estimator solve.Estimator, problems eval.Matrices) {
	stage.KeepBest = "accuracy"
	stage.Validate = func(ctx context.Context) (train.Metrics, error) {
		figures, err := problems.Accuracy(ctx, estimator)
		if err != nil {
			return nil, err
		}
		return train.Metrics{stage.KeepBest: figures[0].Percent}, nil
	}
}

func savePicture(folder, name string, columns int, panels []*image.Gray) error {
	return atomicfile.Write(filepath.Join(folder, name), func(w io.Writer) error { return puzzle.WriteGrid(w, columns, panels) })
}

// annealed is the optimiser of runs on a budget: a short rise, and a long fall to zero.
func annealed(rate float64) train.AdamConfig {
	return train.AdamConfig{Rate: rate, Warmup: 0.02, Cooldown: 0.7, WeightDecay: 0.05, Clip: 1}
}
