package methods

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
)

// everyday is a fixed list of things that a user might ask for.
var everyday = strings.Split("bird,cat,house,boat,running person,tree,dog,fish,rabbit,horse,swan,duck,camel,giraffe,fox,bear,turtle,"+
	"chicken,whale,bat,butterfly,snake,dinosaur,elephant,dancer,sitting person,airplane,rocket,car,bridge,mountain,candle,chair,table,"+
	"shoe,hat,shirt,arrow,flower,key", ",")

// Tangram is Table 1, with more beside it: the ten-way accuracy of each reward
// model, and the same measures of figures that people made.
func Tangram(ctx context.Context, o Options) (rows []eval.Row, err error) {
	if o.Data == "" {
		return nil, errors.New("the tangram suite needs --data, a checkout of KiloGram")
	} else if err := o.complete(); err != nil {
		return nil, err
	}
	contestants, err := o.contestants(compose.Tangram, pretrained.Tangram, clip.Kind)
	if err != nil {
		return nil, err
	}
	s, err := newTangramSuite(ctx, o, contestants)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, c := range append(contestants, contestant{name: "the judge", reward: s.judge}) {
		entries = append(entries, c.entries...)
		row := eval.Row{Suite: compose.Tangram, Model: c.name, Method: "reward model"}
		if c.reward == s.judge {
			row.Method = ""
		}
		if c.reward != nil && o.wants(row) {
			row.Figures = grouped("Reference game on people's figures", eval.Reward(o.Backend, c.reward, s.Dataset)...)
			rows = append(rows, row)
		}
	}
	entries = append(entries, random(env.ExactMask), random(env.PartialMask), fixed("", "retrieval", oneByOne(s.retrieve)))
	made, err := o.compare(ctx, compose.Tangram, s, entries)
	if rows = append(rows, made...); err != nil {
		return rows, err
	}
	people, err := s.people(ctx)
	return append(rows, people...), err
}

type tangramSuite struct {
	Options
	*kilogram.Dataset
	judge  *clip.Model
	spaces []*space // the judge's is last

	development, heldout []kilogram.Example  // within the limit
	snapped              func() []env.Figure // the training figures, as the models learned them
	words                [][][]string        // of each of their labels, once retrieval has needed them
}

func newTangramSuite(ctx context.Context, o Options, contestants []contestant) (s *tangramSuite, err error) {
	s = &tangramSuite{Options: o}
	if s.judge, err = o.loadJudge(contestants); err != nil {
		return nil, err
	}
	if s.Dataset, err = kilogram.Load(o.Data); err != nil {
		return nil, err
	} else if len(s.Train) == 0 || len(s.Development) == 0 || len(s.Heldout) == 0 {
		return nil, fmt.Errorf("%s: a split is empty", o.Data)
	}
	s.development, s.heldout = limited(o, s.Development), limited(o, s.Heldout)
	s.snapped = sync.OnceValue(func() (figures []env.Figure) {
		for _, snapped := range kilogram.Snap(s.Train) {
			figures = append(figures, env.FigureOf(snapped.State))
		}
		return figures
	})
	s.spaces, err = o.loadSpaces(ctx, s.judge)
	return s, err
}

// split returns the first label of each example, and its figure.
func split(examples []kilogram.Example) (prompts []string, figures []env.Figure) {
	for _, e := range examples {
		prompts, figures = append(prompts, e.Labels[0].Whole), append(figures, e.Figure)
	}
	return prompts, figures
}

func (s sampler) tangrams(ctx context.Context, prompts []string) ([]env.Figure, error) {
	var commissions []commission
	for _, prompt := range prompts {
		commissions = append(commissions, commission{Request: compose.Request{Prompt: prompt, Start: tangram.New()}})
	}
	return s.run(ctx, commissions)
}

// merit goes by the FID of the judge's features, which cost far less than Inception's.
func (s *tangramSuite) merit(ctx context.Context, way sampler) (float64, error) {
	prompts, drawn := split(s.development)
	made, err := way.tangrams(ctx, prompts)
	if err != nil || len(made) < eval.FewestFigures {
		return 0, err
	}
	space := s.spaces[len(s.spaces)-1]
	both, err := space.features(ctx, slices.Concat(drawn, made))
	if err != nil {
		return 0, err
	}
	return -eval.Frechet(both[:len(drawn)], both[len(drawn):]), nil
}

const heldoutGroup = "One figure for each held-out label"

func (s *tangramSuite) measure(ctx context.Context, way sampler, _ bool) ([]eval.Figure, error) {
	prompts, _ := split(s.heldout)
	wishes := limited(s.Options, everyday)
	all, err := way.tangrams(ctx, slices.Concat(prompts, wishes))
	if err != nil {
		return nil, err
	}
	made, wished := all[:len(prompts)], all[len(prompts):]
	valid := share("valid", len(made), func(i int) bool { return eval.ValidTangram(made[i]) })
	figures, err := s.distances(ctx, made)
	return slices.Concat(figures, grouped(heldoutGroup, append([]eval.Figure{valid}, s.grade(prompts, made)...)...),
		grouped("One figure for each everyday prompt", s.grade(wishes, wished)...)), err
}

// people gives the tables their scale. No method can be expected to come nearer
// to the held-out figures than as many training figures do.
func (s *tangramSuite) people(ctx context.Context) (rows []eval.Row, err error) {
	if row := (eval.Row{Suite: compose.Tangram, Method: "people's held-out figures"}); s.wants(row) {
		row.Figures = grouped(heldoutGroup, s.grade(split(s.heldout))...)
		rows = append(rows, row)
	}
	if row := (eval.Row{Suite: compose.Tangram, Method: "people's training figures (the floor)"}); s.wants(row) {
		_, drawn := split(s.Train)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
		if row.Figures, err = s.distances(ctx, drawn[:min(len(drawn), len(s.heldout))]); row.Figures != nil {
			rows = append(rows, row)
		}
	}
	return rows, err
}

// grade asks whether figures look like their prompts, are not from the training split, and differ from each other.
func (s *tangramSuite) grade(prompts []string, figures []env.Figure) []eval.Figure {
	_, drawn := split(s.Train)
	labelled, ious := make([]eval.Labelled, len(figures)), make([]float64, len(figures))
	for i, figure := range figures {
		labelled[i] = eval.Labelled{Sketch: eval.Framed(figure), Labels: prompts[i : i+1]}
		ious[i] = nearest(figure, math.Inf(1), drawn, s.snapped())
	}
	return []eval.Figure{
		eval.Proportion("likeness", eval.TenWay(s.Backend, s.judge, labelled), len(figures)),
		share("novel", len(figures), func(i int) bool { return ious[i] < env.SameSilhouette }),
		share("distinct", len(figures), func(i int) bool { return unlike(figures[i], figures[:i], figures[i+1:]) }),
		median("nearest IoU", ious),
	}
}
