// Package gag trains the models of "Generative Adversarial Gumbel MCTS for
// Abstract Visual Composition". It is that paper's Algorithm 1, written once for
// tangrams and for rectangles:
//
//  1. The reward model learns to match figures from the data with their prompts.
//  2. A pretrained model says which of those prompts' words any other word is like.
//  3. The policy learns to build the figures.
//  4. In rounds, the search plays games. The policy learns from the search, and
//     the reward model learns to tell the search's figures from the data's.
package gag

import (
	"context"
	"errors"

	"github.com/gestalt/gestalt/nn"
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

// Clip trains only the reward model of [Tangram], as its first two stages do.
func Clip(ctx context.Context, o train.Options) error {
	sizes := map[string]ClipConfig{}
	for name, c := range presets(tangramDefault) {
		sizes[name] = ClipConfig{c.Pretrained.RewardSources, c.Model.Reward, c.Contrastive}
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
	var h heritage
	if err := h.adoptReward(ctx, o, c.Pretrained, task, &c.Model); err != nil {
		return err
	}
	root := o.NewScope()
	critic := newCritic(clip.New(root, c.Model), root, c.Contrastive, task, o)
	if err := h.loadReward(root); err != nil {
		return err
	}
	return train.Run(ctx, o, train.Recipe{
		Name: clip.Kind, Method: method, Config: c, Kind: clip.Kind, Model: c.Model, Params: root.Params(),
		Extra: critic.extra, State: memory{thesaurus: c.Model.Text.Thesaurus},
		Stages: []train.Stage{critic.contrastiveStage(), critic.vocabularyStage(h.teacher)},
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
	var h heritage
	if err := h.adoptReward(ctx, o, c.Pretrained.RewardSources, task, &c.Model.Reward); err != nil {
		return err
	}
	if err := h.adoptPolicy(ctx, o, c.Pretrained, &c.Model.Policy); err != nil {
		return err
	}
	if err := nn.Section("model, with the pretrained models' sizes", c.Model); err != nil {
		return err
	}
	root := o.NewScope()
	model := compose.New(root, c.Model)
	if err := errors.Join(h.loadReward(root.In("reward")), h.loadPolicy(root.In("policy"))); err != nil {
		return err
	}
	critic := newCritic(model.Reward, root.In("reward"), c.Contrastive, task, o)
	p := &player{model: model, params: root.In("policy").Params(), config: c, critic: critic}
	return train.Run(ctx, o, train.Recipe{
		Name: kind, Method: method, Config: c, Kind: kind, Model: c.Model, Params: root.Params(),
		Extra: critic.extra, State: memory{&p.replay, c.Model.Reward.Text.Thesaurus},
		Stages: []train.Stage{critic.contrastiveStage(), critic.vocabularyStage(h.teacher), p.imitationStage(), p.selfPlayStage()},
	})
}
