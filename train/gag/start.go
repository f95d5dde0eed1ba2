package gag

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// startFresh builds a composer in root, from the pretrained models that c names, and completes c.
func (h *heritage) startFresh(ctx context.Context, o train.Options, root nn.Scope, c *Config, t task) (*compose.Model, error) {
	if err := h.adoptReward(ctx, o, c.Pretrained.RewardSources, t, &c.Model.Reward); err != nil {
		return nil, err
	}
	if err := h.adoptPolicy(ctx, o, c.Pretrained, &c.Model.Policy); err != nil {
		return nil, err
	}
	if err := nn.Section("model, with the pretrained models' sizes", c.Model); err != nil {
		return nil, err
	}
	model, err := newComposer(root, &c.Model)
	if err != nil {
		return nil, err
	}
	return model, errors.Join(h.loadReward(root.In("reward")), h.loadPolicy(root.In("policy")))
}

// startFrom is startFresh from the networks of an earlier run, or with scratch from its policy alone.
func startFrom(root nn.Scope, c *Config, t task, scratch bool) (*compose.Model, error) {
	archive, err := nn.ReadModel(c.Methods.From)
	var earlier *compose.Model
	if err == nil {
		earlier, err = compose.Load(archive, root.Backend(), t.kind)
	}
	if err != nil {
		return nil, fmt.Errorf("methods.from: %w", err)
	}
	c.Pretrained, c.Model.Policy = Sources{}, earlier.Config.Policy
	kept := []string{"policy"}
	if scratch {
		c.Model.Policy.Text = cmp.Or(c.Model.Policy.Text, &earlier.Config.Reward.Text)
		c.Model.Reward.Text.Vocabulary = text.NewVocabulary(t.prompts())
	} else {
		c.Model.Reward, kept = earlier.Config.Reward, append(kept, "reward")
	}
	model, err := newComposer(root, &c.Model)
	if err != nil {
		return nil, err
	}
	if own := earlier.Config.Policy.Text; own != nil && own.Pretrained != nil {
		freeze(root.In("policy").In("text"))
	}
	for _, p := range root.Params().Under(kept...) {
		if err := archive.Get(p.Name, p.Value); err != nil {
			return nil, err
		}
	}
	return model, nil
}

// newComposer does without revision if the reward model is a CLIP, which is too slow to score a thousand versions of each figure.
func newComposer(root nn.Scope, c *compose.Config) (*compose.Model, error) {
	if c.Reward.Text.Pretrained != nil {
		c.Revision = compose.Revision{}
	}
	if err := train.Afford(compose.New, *c); err != nil {
		return nil, err
	}
	return compose.New(root, *c), nil
}

func freeze(s nn.Scope) {
	for _, p := range s.Params() {
		p.Trainable = false
	}
}
