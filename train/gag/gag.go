// Package gag trains the models of "Generative Adversarial Gumbel MCTS for
// Abstract Visual Composition". It is that paper's Algorithm 1, written once for
// tangrams and for rectangles:
//
//  1. The reward model learns to match figures from the data with their prompts.
//  2. The policy learns to build those figures.
//  3. In rounds, the search plays games. The policy learns from the search, and
//     the reward model learns to tell the search's figures from the data's.
package gag

import (
	"context"

	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// Tangram trains a tangram composer on the KiloGram folder o.Data.
func Tangram(ctx context.Context, o train.Options) error {
	return run(ctx, o, compose.Tangram, tangramDefault, tangramTask)
}

// Rect trains a packer that knows its region only from text. It needs no data.
func Rect(ctx context.Context, o train.Options) error {
	return run(ctx, o, compose.Rect, rectDefault, rectTask)
}

// Clip trains only the reward model of [Tangram], as its first stage does.
func Clip(ctx context.Context, o train.Options) error {
	sizes := map[string]ClipConfig{}
	for name, c := range presets(tangramDefault) {
		sizes[name] = ClipConfig{c.Model.Reward, c.Contrastive}
	}
	method, err := o.ChooseMethod("contrastive")
	if err != nil {
		return err
	}
	c, err := train.Configure(o, sizes)
	if err != nil {
		return err
	}
	task, err := tangramTask(o.Data)
	if err != nil {
		return err
	}
	c.Model.Text.Vocabulary = task.vocabulary()
	root := o.NewScope()
	critic := &critic{clip.New(root, c.Model), root.Params(), c.Contrastive, task, o}
	return train.Run(ctx, o, train.Recipe{
		Name: clip.Kind, Method: method, Config: c, Kind: clip.Kind, Model: c.Model, Params: root.Params(),
		Stages: []train.Stage{critic.contrastiveStage()},
	})
}

func run(ctx context.Context, o train.Options, kind string, usual func() Config, load func(data string) (task, error)) error {
	method, err := o.ChooseMethod("gag")
	if err != nil {
		return err
	}
	c, err := train.Configure(o, presets(usual))
	if err != nil {
		return err
	}
	task, err := load(o.Data)
	if err != nil {
		return err
	}
	c.Model.Reward.Text.Vocabulary = task.vocabulary()
	root := o.NewScope()
	model := compose.New(root, c.Model)
	critic := &critic{model.Reward, root.In("reward").Params(), c.Contrastive, task, o}
	p := &player{model: model, params: root.In("policy").Params(), config: c, critic: critic}
	return train.Run(ctx, o, train.Recipe{
		Name: kind, Method: method, Config: c, Kind: kind, Model: c.Model, Params: root.Params(), State: &p.replay,
		Stages: []train.Stage{critic.contrastiveStage(), p.imitationStage(), p.selfPlayStage()},
	})
}
