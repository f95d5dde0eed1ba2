package reasoning

import (
	"cmp"
	"context"

	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/train"
)

type contrastiveConfig struct {
	AttributeWeight float32            `toml:"attribute_weight"` // of the attribute loss, if the method has one
	Model           contrastive.Config `toml:"model"`
	Solver          schedule           `toml:"solver"`
}

// Validate implements [nn.Config].
func (c contrastiveConfig) Validate() error {
	return cmp.Or(nn.Within("attribute_weight", c.AttributeWeight, 0, 1000), nn.Section("model", c.Model), nn.Section("solver", c.Solver))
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
	var readout *contrastive.Readout
	if method == Contrastive {
		readout = contrastive.NewReadout(scope.In("readout"), c.Model, raven.NumPlaces, raven.NumTypes, raven.NumSizes, raven.NumColors)
	}

	var labels attributes
	stage := c.Solver.stage("solver", scope.Params(), func(s *train.Step, adam *train.Adam) error {
		panels, err := d.draw(s, c.Solver.Batch, 0, examplePanels)
		if err != nil {
			return err
		}
		embeddings := model.Embed(panels)
		loss := model.Loss(embeddings, c.Solver.Batch)
		if readout != nil {
			labels.set(d.symbols)
			naming := readout.Loss(embeddings, labels.types, labels.sizes, labels.colors)
			s.Log("choice", float64(loss.Item()))
			s.Log("attributes", float64(naming.Item()))
			loss = loss.Add(naming.Scale(c.AttributeWeight))
		}
		return s.Minimize("loss", loss, adam)
	})
	keepMostAccurate(&stage, solve.NewContrastive(model, o.Device()), d.validation(c.Solver.Validation))
	return train.Run(ctx, o, train.Recipe{Name: "ucgs", Method: method, Config: c, Stages: []train.Stage{stage},
		Kind: contrastive.Kind, Model: c.Model, Params: params, Extra: scope.In("readout").Params()})
}

// attributes are the levels at every place of some panels.
type attributes struct{ types, sizes, colors []int }

func (a *attributes) set(panels []raven.Panel) {
	a.types, a.sizes, a.colors = a.types[:0], a.sizes[:0], a.colors[:0]
	for _, panel := range panels {
		for _, e := range panel.Labels() {
			size, color := int(e.Size), int(e.Color)
			if e.Type == raven.Absent {
				size, color = -1, -1
			}
			a.types, a.sizes, a.colors = append(a.types, int(e.Type)), append(a.sizes, size), append(a.colors, color)
		}
	}
}
