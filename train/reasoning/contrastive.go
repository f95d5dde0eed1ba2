package reasoning

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/train"
)

type contrastiveConfig struct {
	// The weights of the losses that need the generator's labels, if the method has them.
	AttributeWeight float32 `toml:"attribute_weight"`
	TraitWeight     float32 `toml:"trait_weight"`

	Model  contrastive.Config `toml:"model"`
	Solver schedule           `toml:"solver"`
}

// Validate implements [nn.Config].
func (c contrastiveConfig) Validate() error {
	err := cmp.Or(nn.Within("attribute_weight", c.AttributeWeight, 0, 1000), nn.Within("trait_weight", c.TraitWeight, 0, 1000),
		nn.Section("model", c.Model), nn.Section("solver", c.Solver))
	if err == nil && c.TraitWeight > 0 && (c.Model.Concepts < raven.NumTraits || c.Model.ConceptWidth < raven.TraitWidth) {
		return fmt.Errorf("model: traits need %d concepts of width %d; for fewer, set trait_weight = 0", raven.NumTraits, raven.TraitWidth)
	}
	return err
}

func trainContrastive(ctx context.Context, o train.Options, method string) error {
	c, err := train.Configure(o, contrastivePresets)
	if err != nil {
		return err
	}
	d, err := openData(o, c.Model.Side)
	if err != nil {
		return err
	}
	scope := o.NewScope()
	model := contrastive.New(scope, c.Model)
	params := scope.Params()
	var labels *teacher
	if method == Contrastive {
		labels = newTeacher(scope.In("readout"), c.Model)
	}

	stage := c.Solver.stage("solver", scope.Params(), func(s *train.Step, adam *train.Adam) error {
		panels, err := d.draw(s, c.Solver.Batch, 0, examplePanels)
		if err != nil {
			return err
		}
		embeddings := model.Embed(panels)
		concepts := model.Describe(embeddings)
		logged := func(name string, term *autograd.Var) *autograd.Var {
			s.Log(name, float64(term.Item()))
			return term
		}
		loss := logged("choice", model.Loss(concepts, c.Solver.Batch))
		if labels != nil && c.AttributeWeight > 0 {
			loss = loss.Add(logged("attributes", labels.attributeLoss(embeddings, d.symbols)).Scale(c.AttributeWeight))
		}
		if labels != nil && c.TraitWeight > 0 {
			loss = loss.Add(logged("traits", labels.traitLoss(concepts, d.symbols)).Scale(c.TraitWeight))
		}
		return s.Minimize("loss", loss, adam)
	})
	keepMostAccurate(&stage, solve.NewContrastive(model, o.Device()), d.validation(c.Solver.Validation))
	return train.Run(ctx, o, train.Recipe{Name: "ucgs", Method: method, Config: c, Stages: []train.Stage{stage},
		Kind: contrastive.Kind, Model: c.Model, Params: params, Extra: scope.In("readout").Params()})
}
