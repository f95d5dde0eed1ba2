package clip_test

import (
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vit"
)

func TestTrainsLikePyTorch(t *testing.T) {
	config := clip.Config{
		Width: 5, Temperature: 0.25,
		CNN:  clip.CNNConfig{Side: 8, Channels: []int{3, 4, 2}, Strides: []int{2, 1, 2}},
		ViT:  vit.Config{Side: 8, Channels: 1, Patch: 4, ClassToken: true, TransformerConfig: nn.TransformerConfig{Layers: 2, Width: 8, Heads: 2, Hidden: 12}},
		Text: text.Config{Vocabulary: text.Vocabulary{"b", "c", "d", "e", "f"}, TransformerConfig: nn.TransformerConfig{Width: 8}},
	}
	for _, config.Tower = range []string{"cnn", "vit"} {
		t.Run(config.Tower, func(t *testing.T) {
			var m *clip.Model
			file := reference.Open(t, config.Tower)
			file.Replay(file.Restore(func(s nn.Scope) { m = clip.New(s, config) }), func(tape *autograd.Tape) *autograd.Var {
				images, texts := m.Images(file.Input(tape, "x")), m.Texts(tape, []string{"d b e", "c", "", "f f"})
				genuine, generated, first := images.Narrow(0, 0, 2), images.Narrow(0, 2, 2), texts.Narrow(0, 0, 2)
				return m.Contrastive(genuine, texts).Add(m.Preference(clip.Match(genuine, first), clip.Match(generated, first)))
			})
		})
	}
}
