package gag

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// A critic trains the reward model.
type critic struct {
	model   *clip.Model
	params  nn.Params
	config  ContrastiveConfig
	task    task
	options train.Options

	anatomist *anatomist // or nil
	extra     nn.Params  // its weights
}

// newCritic takes a model and the scope that it was built in.
func newCritic(model *clip.Model, s nn.Scope, config ContrastiveConfig, t task, o train.Options) *critic {
	c := &critic{model: model, params: s.Params(), config: config, task: t, options: o}
	if config.Parts > 0 && t.train[0].parts != nil {
		extra := nn.NewScope(o.Device(), o.Rand("parts", 0)).In("parts")
		c.anatomist = newAnatomist(extra, t.train, model.Width)
		c.extra = extra.Params()
	}
	return c
}

func (c *critic) contrastiveStage() train.Stage {
	adam := train.NewAdam(slices.Concat(c.params, c.extra), c.config.Adam)
	return train.Stage{
		Name: "contrastive", Steps: c.config.Steps, Optimizers: []*train.Adam{adam},
		Step: func(s *train.Step) error {
			var examples []example
			var figures []env.State
			for _, i := range s.Rand.Perm(len(c.task.train))[:min(c.config.Batch, len(c.task.train))] {
				examples, figures = append(examples, c.task.train[i]), append(figures, c.task.train[i].figure(s.Rand))
			}
			images, texts := c.images(s, figures), c.labels(s, examples)
			if c.anatomist != nil {
				texts = autograd.Concat(0, texts, c.parts(s, examples))
			}
			return s.Minimize("contrastive", c.model.Contrastive(images, texts), adam)
		},
		Validate:      c.validate,
		ValidateEvery: max(100, c.config.Steps/10), KeepBest: "ten_way",
	}
}

func (c *critic) validate(context.Context) (train.Metrics, error) {
	return train.Metrics{"ten_way": c.tenWay()}, nil
}

// refine takes a step of equation 4 plus λ times equation 5. Each generated
// figure is set against the example whose prompt it was made for.
func (c *critic) refine(s *train.Step, games []record, lambda float32, adam *train.Adam) error {
	n := len(games)
	examples, figures, prompts := make([]example, n), make([]env.State, 2*n), make([]string, n)
	for i, game := range games {
		e := c.task.train[game.Example]
		examples[i], prompts[i] = e, game.Prompt
		figures[i], figures[n+i] = e.figure(s.Rand), env.Play(e.start, game.Actions)
	}
	// One batch for both kinds: batch norm would give separate ones away by their statistics.
	images, texts := c.images(s, figures), c.texts(s, prompts)
	genuine, generated := images.Narrow(0, 0, n), images.Narrow(0, n, n)
	preference := c.model.Preference(clip.Match(genuine, texts), clip.Match(generated, texts))
	s.Log("preference", float64(preference.Item()))
	return s.Minimize("refinement", preference.Add(c.model.Contrastive(genuine, c.labels(s, examples)).Scale(lambda)), adam)
}

// images embeds figures, each distorted a little.
func (c *critic) images(s *train.Step, figures []env.State) *autograd.Var {
	sketches := make([]compose.Sketch, len(figures))
	for i, figure := range figures {
		sketches[i] = jittered(figure, c.config.Jitter, s.Rand)
	}
	return s.Tape.InShares(len(sketches), func(first, count int) *autograd.Var {
		return c.model.Images(compose.Silhouettes(s.Tape, c.model.Side(), sketches[first:][:count]))
	})
}

func (c *critic) texts(s *train.Step, prompts []string) *autograd.Var {
	return s.Tape.InShares(len(prompts), func(first, count int) *autograd.Var { return c.model.Texts(s.Tape, prompts[first:][:count]) })
}

// labels embeds several sets of prompts for the examples, as [clip.Model.Contrastive] takes them.
func (c *critic) labels(s *train.Step, examples []example) *autograd.Var {
	var prompts []string
	for _, e := range slices.Repeat(examples, c.config.Labels) {
		prompts = append(prompts, c.label(e.prompts, s.Rand))
	}
	return c.texts(s, prompts)
}

// label draws one of some prompts. It may drop one word of several, so that each word learns a meaning of its own.
func (c *critic) label(prompts []string, rng *rand.Rand) string {
	prompt := prompts[rng.IntN(len(prompts))]
	if words := text.ContentWords(prompt); len(words) > 1 && rng.Float64() < c.config.WordDropout {
		dropped := rng.IntN(len(words))
		return strings.Join(slices.Delete(words, dropped, dropped+1), " ")
	}
	return prompt
}

// jittered sketches a state through a random affine map about the middle of its view.
func jittered(s env.State, amount float64, rng *rand.Rand) compose.Sketch {
	noise := func() float64 { return amount * (2*rng.Float64() - 1) }
	view, figure := s.Views().Silhouette, env.FigureOf(s)
	rowX, rowY := env.Point{X: 1 + noise(), Y: noise()}, env.Point{X: noise(), Y: 1 + noise()}
	centre := view.Center().Add(env.Point{X: noise(), Y: noise()}.Mul(view.Extent() / 4))
	for i, piece := range figure {
		corners := piece.Corners()
		for j, corner := range corners {
			offset := corner.Sub(view.Center())
			corners[j] = centre.Add(env.Point{X: rowX.Dot(offset), Y: rowY.Dot(offset)})
		}
		figure[i] = env.NewPiece(piece.Kind, corners...)
	}
	return compose.Sketch{Layout: figure, View: view}
}

// tenWay is the share of reference games won on the development split.
func (c *critic) tenWay() float64 {
	rng := c.options.Rand("ten-way", 0)
	var figures []eval.Labelled
	for _, e := range c.task.development {
		figures = append(figures, eval.Labelled{Sketch: compose.SketchOf(e.figure(rng)), Labels: e.prompts})
	}
	return eval.TenWay(c.options.Device(), c.model, figures) / float64(len(figures))
}
