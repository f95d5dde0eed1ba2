package gag

import (
	"context"
	"errors"
	"fmt"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/hub"
	"github.com/gestalt/gestalt/nn/policy"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/train"
)

// RewardSources names the reward model's pretrained models, each by a folder or
// a hub name. An empty name does without.
type RewardSources struct {
	CLIP    string `toml:"clip"`    // the model starts as this one, and takes its sizes
	Teacher string `toml:"teacher"` // a BERT whose words the vocabulary stage adds to the labels'
}

// Validate implements [nn.Config].
func (s RewardSources) Validate() error {
	if s.CLIP != "" && s.Teacher != "" {
		return errors.New(`clip already reads any word; set teacher = ""`)
	}
	return nil
}

// Sources adds the policy's pretrained models, whose sizes it takes.
type Sources struct {
	RewardSources
	ViT  string `toml:"vit"`  // reads the board, and is fine-tuned
	BERT string `toml:"bert"` // reads the prompt, and stays fixed
}

// A heritage is what a run takes from pretrained models.
type heritage struct {
	teacher         *text.Transformer
	clip, vit, bert *hub.Weights
}

// adoptReward completes a reward model's configuration from the task and its sources.
func (h *heritage) adoptReward(ctx context.Context, o train.Options, s RewardSources, t task, c *clip.Config) error {
	if s.CLIP != "" {
		published, weights, err := hub.CLIP(ctx, s.CLIP, o.Progress)
		if err != nil {
			return sourceError("clip", err)
		}
		published.Temperature, published.Dropout, published.CNN = c.Temperature, c.Dropout, c.CNN
		*c, h.clip = published, weights
	}
	if c.Text.Vocabulary = text.NewVocabulary(t.prompts()); s.Teacher == "" {
		return nil
	}
	if err := nn.Within("the number of words in the labels", len(c.Text.Vocabulary), 1, text.MaxThesaurusToken); err != nil {
		return err
	}
	config, weights, err := hub.BERT(ctx, s.Teacher, o.Progress)
	if err == nil {
		scope := o.NewScope()
		h.teacher, c.Text.Thesaurus = text.NewTransformer(scope, config), new(text.Thesaurus)
		err = weights.Load(scope)
	}
	return sourceError("teacher", err)
}

// adoptPolicy is adoptReward for the policy.
func (h *heritage) adoptPolicy(ctx context.Context, o train.Options, s Sources, c *policy.Config) (err error) {
	if s.ViT != "" {
		if c.Board, h.vit, err = hub.ViT(ctx, s.ViT, o.Progress); err != nil {
			return sourceError("vit", err)
		}
		c.Fusion.Width = c.Board.Width
	}
	if s.BERT != "" {
		c.Text = new(text.Config)
		*c.Text, h.bert, err = hub.BERT(ctx, s.BERT, o.Progress)
		c.Text.Dropout = 0 // it does not learn
	}
	return sourceError("bert", err)
}

func sourceError(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("pretrained.%s: %w\nin a --config file, set it to another model, to a folder, or to \"\" to do without", key, err)
}

// loadReward fills the reward model that was built in a scope.
func (h *heritage) loadReward(s nn.Scope) error { return load(h.clip, s) }

// loadPolicy is loadReward for the policy.
func (h *heritage) loadPolicy(s nn.Scope) error {
	if h.bert != nil {
		freeze(s.In("text"))
	}
	return errors.Join(load(h.vit, s.In("board")), load(h.bert, s.In("text")))
}

func load(weights *hub.Weights, s nn.Scope) error {
	if weights == nil {
		return nil
	}
	return weights.Load(s)
}
