// Package hub loads BERT, ViT and CLIP from checkpoints of Hugging Face's
// transformers, to run or to fine-tune. It turns a checkpoint into the
// configuration of one of our own models, and the [Weights] to fill it with:
//
//	config, weights, err := hub.BERT(ctx, "google-bert/bert-base-uncased", os.Stderr)
//	model := text.NewTransformer(scope, config)
//	err = weights.Load(scope)
//
// A name is a folder, or a model on the hub with an optional "@REVISION". Downloads
// are announced to progress, which may be nil, and are kept in the standard cache.
package hub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/subword"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vit"
)

// BERT reads a checkpoint for [text.NewTransformer].
func BERT(ctx context.Context, name string, progress io.Writer) (text.Config, *Weights, error) {
	return load(ctx, name, progress, "bert", bertNames, func(c *checkpoint) (text.Config, error) {
		t := bertDefaults
		if err := c.read("config.json", &t); err != nil {
			return text.Config{}, err
		}
		config, err := c.text(t, c.wordPiece)
		if err == nil {
			config.Pretrained.Variant.PostNorm, config.Pretrained.Causal = true, t.Decoder
		}
		return config, err
	})
}

// ViT reads a checkpoint for [vit.New].
func ViT(ctx context.Context, name string, progress io.Writer) (vit.Config, *Weights, error) {
	return load(ctx, name, progress, "vit", vitNames, func(c *checkpoint) (vit.Config, error) {
		t := vitDefaults
		if err := c.read("config.json", &t); err != nil {
			return vit.Config{}, err
		}
		return c.vision(t, vitPixels)
	})
}

// CLIP reads a checkpoint for [clip.New].
func CLIP(ctx context.Context, name string, progress io.Writer) (clip.Config, *Weights, error) {
	config, weights, err := load(ctx, name, progress, "clip", clipNames, func(c *checkpoint) (config clip.Config, err error) {
		file := struct {
			Width  int   `json:"projection_dim"`
			Text   tower `json:"text_config"`
			Vision tower `json:"vision_config"`
		}{512, clipTextDefaults, clipVisionDefaults}
		if err := c.read("config.json", &file); err != nil {
			return config, err
		}
		config = clip.Config{Width: file.Width, Temperature: 1, Tower: "vit"}
		if config.Text, err = c.text(file.Text, c.bytePairs); err == nil {
			config.ViT, err = c.vision(file.Vision, clipPixels)
			config.Text.Pretrained.Causal, config.ViT.Pretrained.StemNorm = true, true
		}
		return config, err
	})
	if err != nil {
		return config, nil, err
	}
	scale, err := weights.archive.Floats("logit_scale", nil)
	if err != nil {
		return config, nil, err
	}
	config.Temperature = float32(math.Exp(-float64(scale[0])))
	return config, weights, nil
}

// load checks a model's configuration before it fetches the weights, which may be large.
func load[C nn.Config](ctx context.Context, name string, progress io.Writer, family string, names []renaming, configure func(*checkpoint) (C, error)) (config C, w *Weights, err error) {
	c, err := openCheckpoint(ctx, name, progress, family)
	if err != nil {
		return config, nil, err
	}
	if config, err = configure(c); err != nil {
		return config, nil, err
	}
	if err := config.Validate(); err != nil {
		return config, nil, fmt.Errorf("%s: %w", name, err)
	}
	archive, err := c.weights()
	return config, &Weights{archive, name, family, names}, err
}

func (c *checkpoint) text(t tower, readTokenizer func(tokenizerFiles) (subword.Config, error)) (text.Config, error) {
	stack, variant, err := c.stack(t)
	if err != nil {
		return text.Config{}, err
	}
	files, err := c.tokenizerFiles()
	if err != nil {
		return text.Config{}, err
	}
	tokenizer, err := readTokenizer(files)
	tokenizer.Limit = int(min(float64(t.Positions), cmp.Or(files.settings.Limit, math.MaxInt32)))
	c.numbers += (t.Tokens + t.Positions) * t.Width
	return text.Config{TransformerConfig: stack, Pretrained: &text.Pretrained{
		Tokens: t.Tokens, Positions: t.Positions, Segments: t.Segments, Variant: variant, Tokenizer: tokenizer,
	}}, err
}

func (c *checkpoint) vision(t tower, p pixels) (vit.Config, error) {
	stack, variant, err := c.stack(t)
	if err != nil {
		return vit.Config{}, err
	}
	config := vit.Config{Side: t.Side, Channels: t.Channels, Patch: t.Patch, ClassToken: true, TransformerConfig: stack}
	config.Pretrained.Variant = variant
	// A processor that also holds a tokenizer saves the same settings under a key.
	nested := struct {
		Pixels *pixels `json:"image_processor"`
	}{&p}
	if err := cmp.Or(optional(c.read("processor_config.json", &nested)), optional(c.read("preprocessor_config.json", &p))); err != nil {
		return config, err
	}
	if config.Pretrained.Deviation = [3]float32{1, 1, 1}; p.Standardize {
		config.Pretrained.Mean, config.Pretrained.Deviation = p.Mean, p.Deviation
	}
	return config, nil
}
