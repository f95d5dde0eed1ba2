package gag

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/env/picture"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/search/compose"
)

// A task is all that the method knows of a game. It has no held-out examples.
type task struct {
	kind               string // of its model files
	turns              int    // the angles at which a piece may lie
	train, development []example
}

// An example is a figure from the data, D₊ in the paper.
type example struct {
	prompts []string
	parts   []string // from [partLists]; a packing has none
	start   env.State
	// build returns actions that make the figure or a mirror image of it. So
	// positives obey the same rules as generated figures, and the reward model
	// cannot tell the two apart by the rules alone.
	build func(*rand.Rand) []int
	// problem checks a packing, in validation only. It is nil for a tangram.
	problem *rect.Problem
}

func (e example) prompt(rng *rand.Rand) string { return e.prompts[rng.IntN(len(e.prompts))] }

func (e example) figure(rng *rand.Rand) env.State { return env.Play(e.start, e.build(rng)) }

// outcome returns a picture of a figure made for the example, and whether it solved the example's problem.
func (e example) outcome(figure env.Figure, prompt string) (scene picture.Scene, solved bool) {
	scene = picture.Scene{Layout: figure, Caption: prompt}
	if e.problem == nil {
		return scene, false
	}
	placements := e.problem.FromCanvas(figure)
	scene.Layout, scene.Region = e.problem.Figure(placements), e.problem.Region.Box()
	return scene, e.problem.SolvedBy(placements)
}

// prompts lists those of the training split.
func (t task) prompts() (prompts []string) {
	for _, e := range t.train {
		prompts = append(prompts, e.prompts...)
	}
	return prompts
}

func tangramTask(data string) (task, error) {
	if data == "" {
		return task{}, errors.New("this recipe needs --data, a checkout of KiloGram or a folder of labelled drawings")
	}
	dataset, err := kilogram.Load(data)
	if err != nil {
		return task{}, err
	}
	if len(dataset.Train) == 0 || len(dataset.Development) == 0 {
		return task{}, fmt.Errorf("%s: the training or the development split is empty", data)
	}
	snap := func(drawn []kilogram.Example) (examples []example) {
		for i, snapped := range kilogram.Snap(drawn) {
			sides := [2]*tangram.State{snapped.State, snapped.State.Mirror()}
			build := func(rng *rand.Rand) []int { return sides[rng.IntN(2)].BuildOrder(rng) }
			examples = append(examples, example{prompts: drawn[i].Names(), parts: partLists(drawn[i].Labels), start: tangram.New(), build: build})
		}
		return examples
	}
	return task{compose.Tangram, 8, snap(dataset.Train), snap(dataset.Development)}, nil
}

func rectTask(data string) (task, error) {
	if data != "" {
		return task{}, errors.New("this recipe makes its own problems, and takes no --data")
	}
	pose := func(solved []rect.Example) (examples []example) {
		for _, e := range solved {
			examples = append(examples, example{prompts: []string{e.Prompt()}, start: e.Start(rect.RegionLearned), build: e.BuildOrder, problem: &e.Problem})
		}
		return examples
	}
	dataset := rect.StandardDataset()
	return task{compose.Rect, 4, pose(dataset.Train), pose(dataset.Validation)}, nil
}
