package reasoning

import (
	"cmp"
	"context"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ablation"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/train"
)

// Ablations returns the methods that train the paper's baselines, such as "tf-patch".
func Ablations() (methods []string) {
	for _, predictor := range ablation.Predictors {
		for _, backbone := range ablation.Backbones {
			methods = append(methods, predictor+"-"+backbone)
		}
	}
	return methods
}

type ablationConfig struct {
	generativePlan
	Model ablation.Config `toml:"model"`
}

// Validate implements [nn.Config].
func (c ablationConfig) Validate() error {
	return cmp.Or(nn.Section("model", c.Model), c.validate(c.Model.Positions))
}

func trainAblation(ctx context.Context, o train.Options, method string) error {
	c, err := train.Configure(o, ablationPresets(method))
	if err != nil {
		return err
	}
	d, err := openSolved(o, c.Model.Tokenizer.Side, c.PGMShare)
	if err != nil {
		return err
	}
	if err := train.Afford(ablation.New, c.Model); err != nil {
		return err
	}
	scope := o.NewScope()
	model := ablation.New(scope, c.Model)
	patches, width := c.Model.Patches()
	cache := newCache(o, d, c.Problems, func(images *autograd.Var) []float32 { return model.Vision.Patches(images).Floats() })

	solver := c.Solver.stage("solver", scope.Params(), func(s *train.Step, adam *train.Adam) error {
		encoded, rowsCommute, err := cache.draw(s, c.Solver.Batch)
		if err != nil {
			return err
		}
		return s.MinimizeInParts("loss", c.Solver.Batch, max(1, 2*problemsPerPart/patches), func(t *autograd.Tape, first, count int) *autograd.Var {
			panels := t.Input(slices.Concat(encoded[first:][:count]...), count*matrixPanels, patches, width)
			return model.Loss(panels, c.ask(t.Random(), rowsCommute[first:][:count]))
		}, adam)
	})
	stages, err := c.stages(o, d, model.Vision, scope, solver, solve.NewAblation(model, o.Device()))
	if err != nil {
		return err
	}
	return train.Run(ctx, o, train.Recipe{Name: "ucgs", Method: method, Config: c, Kind: ablation.Kind, Model: c.Model, Params: scope.Params(), Stages: stages})
}
