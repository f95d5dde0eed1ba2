// Package gag trains the models of "Generative Adversarial Gumbel MCTS for
// Abstract Visual Composition Generation". It is that paper's Algorithm 1, written
// once for tangrams and for rectangles:
//
//  1. The reward model learns to match figures from the data with their prompts.
//  2. A pretrained model says which of those prompts' words any other word is like.
//  3. The policy learns to build the figures.
//  4. In rounds, the search plays games. The policy learns from the search, and
//     the reward model learns to tell the search's figures from the data's.
//
// The paper's baselines are other methods for step 4, which Options.Method chooses.
//
// Beyond the paper, a tangram composer then trains the editor that guides its revisions.
package gag

import (
	"context"
	"slices"
	"time"

	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/diffusion"
	"github.com/gestalt/gestalt/train"
)

// Tangram trains a tangram composer on the KiloGram folder o.Data.
func Tangram(ctx context.Context, o train.Options) error {
	return run(ctx, o, tangramDefault, tangramTask)
}

// Rect trains a packer that knows its region only from text. It needs no data.
func Rect(ctx context.Context, o train.Options) error {
	return run(ctx, o, rectDefault, rectTask)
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
	if err := train.Afford(clip.New, c.Model); err != nil {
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

func run(ctx context.Context, o train.Options, usual func() Config, load func(data string) (task, error)) error {
	method, err := chooseMethod(o)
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
	method.adapt(&c)
	var h heritage
	root, p := o.NewScope(), &player{method: method}
	if c.Methods.From == "" {
		p.model, err = h.startFresh(ctx, o, root, &c, task)
	} else {
		p.model, err = startFrom(root, &c, task, method.scratch)
	}
	if err != nil {
		return err
	}
	p.config, p.params = c, root.In("policy").Params()
	p.critic = newCritic(p.model.Reward, root.In("reward"), c.Contrastive, task, o)
	p.budget = budget{total: time.Duration(c.Methods.Minutes * float64(time.Minute)), now: time.Now}
	recipe := train.Recipe{
		Name: task.kind, Method: method.name, Config: c, Kind: task.kind, Model: c.Model, Params: root.Params(),
		Extra: p.critic.extra, State: memory{&p.replay, c.Model.Reward.Text.Thesaurus, &p.budget.spent},
	}
	if method.diffuses {
		if p.diffuser, err = newDiffuser(c.Methods.Diffusion.Model, p.critic); err != nil {
			return err
		}
		recipe.Kind, recipe.Model, recipe.Params = diffusion.Kind(task.kind), p.diffuser.Config, p.diffuser.params
		recipe.Extra = slices.Concat(p.critic.params, p.critic.extra)
	}
	if recipe.Stages, err = p.stages(h); err != nil {
		return err
	}
	if c.Model.Revision.Rounds > 0 {
		recipe.Stages = append(recipe.Stages, p.editingStage(root.In("editor").Params()))
	}
	return train.Run(ctx, o, recipe)
}
