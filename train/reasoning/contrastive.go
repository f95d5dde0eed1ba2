package reasoning

import (
	"context"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/train"
)

// A course is the training of one contrastive model.
type course struct {
	contrastiveConfig
	*data
	model   *contrastive.Model
	readout *nn.Linear // names the shape in a cell; nil if the run has no labels
}

func trainContrastive(ctx context.Context, o train.Options, method string) error {
	config, err := configureContrastive(o, method)
	if err != nil {
		return err
	}
	d, err := openData(o, config.Model.Side)
	if err != nil {
		return err
	}
	for _, plan := range []phase{config.Perception, config.Rules, config.Solver, config.Drawing} {
		for _, p := range d.portions(plan.Mix, plan.Batch) {
			if !slices.Contains(config.Model.Tasks, p.task.String()) {
				config.Model.Tasks = append(config.Model.Tasks, p.task.String())
			}
		}
	}
	if err := train.Afford(contrastive.New, config.Model); err != nil {
		return err
	}
	scope := o.NewScope()
	c := &course{contrastiveConfig: config, data: d, model: contrastive.New(scope, config.Model)}
	params := scope.Params()
	var stages []train.Stage
	if method == Contrastive {
		c.readout = nn.NewLinear(scope.In("readout"), config.Model.CellWidth(), shapeAttributes*shapeLevels)
		stages = append(stages,
			c.stage("perception", config.Perception, scope.Params().Under("encoder", "readout"), true, c.perceptionLoss),
			c.stage("rules", config.Rules, params.Under("predictor"), false, c.rulesLoss))
	} else {
		c.model.Predictor.StartByCopying()
	}

	estimator := solve.NewContrastive(c.model, o.Device())
	solver := c.stage("solver", config.Solver, scope.Params().Under("encoder", "readout", "predictor"), false, c.solverLoss)
	solver.KeepBest = "accuracy"
	solver.Validate = func(ctx context.Context) (train.Metrics, error) { return c.examine(ctx, estimator) }
	drawing := c.stage("drawing", config.Drawing, params.Under("decoder", "protractor"), true, c.drawingLoss)
	drawing.Finish = func(_ context.Context, folder string) error {
		return saveAnswers(folder, estimator, d.validation(picturedProblems), o.Rand("answers", 0))
	}
	stages = append(stages, solver, drawing)
	return train.Run(ctx, o, train.Recipe{Name: "ucgs", Method: method, Config: config, Stages: stages,
		Kind: contrastive.Kind, Model: config.Model, Params: params, Extra: scope.In("readout").Params()})
}

// stage minimises a loss on batches of lessons or, if singles, of panels.
func (c *course) stage(name string, plan phase, params nn.Params, singles bool, loss func(*train.Step, batch) *autograd.Var) train.Stage {
	portions := c.portions(plan.Mix, plan.Batch)
	return schedule{Steps: plan.Steps, ValidateEvery: c.ValidateEvery, Adam: plan.Adam}.stage(name, params, func(s *train.Step, adam *train.Adam) error {
		b, err := newBatch(s.Rand, portions, singles)
		if err != nil {
			return err
		}
		return s.Minimize("loss", loss(s, b), adam)
	})
}

// perceptionLoss teaches the encoder what is in a panel.
func (c *course) perceptionLoss(s *train.Step, b batch) *autograd.Var {
	_, loss := c.perceive(s, b)
	return loss
}

// rulesLoss teaches the predictor from true traits, which cost nothing to draw or to encode.
func (c *course) rulesLoss(s *train.Step, b batch) *autograd.Var {
	traits, _, _ := label(s.Tape, b.panels)
	return c.reason(s, b, traits)
}

// solverLoss trains both together, from pixels.
func (c *course) solverLoss(s *train.Step, b batch) *autograd.Var {
	concepts, loss := c.perceive(s, b)
	return c.reason(s, b, concepts).Add(loss.Scale(c.LabelWeight))
}

// examine measures the accuracy on each source of the solver stage, and the mean by their shares.
func (c *course) examine(ctx context.Context, estimator solve.Estimator) (train.Metrics, error) {
	metrics, sum, lessons := train.Metrics{}, 0.0, 0
	for _, p := range c.portions(c.Solver.Mix, c.Solver.Batch) {
		figures, err := c.exam(p.source, c.Validation).Accuracy(ctx, estimator)
		if err != nil {
			return nil, err
		}
		metrics[p.name] = figures[0].Percent
		sum, lessons = sum+float64(p.count)*figures[0].Percent, lessons+p.count
	}
	metrics["accuracy"] = sum / float64(lessons)
	return metrics, nil
}
