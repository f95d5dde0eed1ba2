// Package clip is the reward model: two towers that bring a silhouette and a
// prompt into one space, where their cosine says how well they match (Radford
// et al., 2021). Equation numbers are those of the GAG MCTS paper.
package clip

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vit"
)

// Kind names the model files that hold a reward model alone.
const Kind = "clip"

// Config is the size of a [Model].
type Config struct {
	Width       int     `json:"width" toml:"width"` // of the shared space
	Temperature float32 `json:"temperature" toml:"temperature"`
	Dropout     float64 `json:"dropout" toml:"dropout"` // on the image tower's features
	Tower       string  `json:"tower" toml:"tower"`     // "cnn" or "vit"; the other's settings are ignored

	CNN  CNNConfig   `json:"cnn" toml:"cnn"`
	ViT  vit.Config  `json:"vit" toml:"vit"`
	Text text.Config `json:"text" toml:"text"`
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	err := cmp.Or(nn.Within("width", c.Width, 1, 8192), nn.Within("temperature", c.Temperature, 0.001, 10),
		nn.Within("dropout", c.Dropout, 0, 0.95), nn.Section("text", c.Text))
	switch c.Tower {
	case "cnn":
		return cmp.Or(err, nn.Section("cnn", c.CNN))
	case "vit":
		if !c.ViT.Pretrained.Standardizes() { // which would make three channels of a silhouette
			err = cmp.Or(err, nn.Within("vit: channels", c.ViT.Channels, 1, 1))
		}
		return cmp.Or(err, nn.Section("vit", c.ViT))
	}
	return fmt.Errorf("tower is %q, want cnn or vit", c.Tower)
}

// Side is the size in pixels of the silhouettes that the model reads.
func (c Config) Side() int {
	if c.Tower == "vit" {
		return c.ViT.Side
	}
	return c.CNN.Side
}

// Model judges how well silhouettes match prompts.
type Model struct {
	Config
	Image           nn.Module
	Prompt          text.Encoder
	ImageProjection *nn.Linear
	TextProjection  *nn.Linear
	Threshold       *nn.Param // [1], the cosine at which a figure is as likely real as generated
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	m, features := &Model{Config: c}, c.ViT.Width
	if c.Tower == "vit" {
		m.Image = vit.New(s.In("image"), c.ViT)
	} else {
		m.Image, features = newCNN(s.In("image"), c.CNN)
	}
	m.Prompt = text.New(s.In("text"), c.Text)
	newProjection := nn.NewLinear
	if c.Text.Pretrained != nil {
		newProjection = nn.NewProjection // CLIP's have no bias
	}
	m.ImageProjection = newProjection(s.In("image_projection"), features, c.Width)
	m.TextProjection = newProjection(s.In("text_projection"), c.Text.Width, c.Width)
	m.Threshold = s.Param("threshold", nn.Constant(0.5), 1)
	return m
}

// Images maps silhouettes [batch, side, side, 1] to unit vectors [batch, width].
// A pretrained model also takes colour.
func (m *Model) Images(silhouettes *autograd.Var) *autograd.Var {
	return nn.Unit(m.ImageProjection.Forward(m.Image.Forward(silhouettes).Dropout(m.Dropout)))
}

// Texts maps prompts to unit vectors [batch, width].
func (m *Model) Texts(t *autograd.Tape, prompts []string) *autograd.Var {
	return nn.Unit(m.TextProjection.Forward(m.Prompt.Forward(t, prompts)))
}

// Match returns the cosine of each image with the text in the same row: [batch].
func Match(images, texts *autograd.Var) *autograd.Var { return images.Mul(texts).Sum(-1) }

// Contrastive is equation 5: each text must pick out its image, and each image
// its text. Images cost far more than texts, so images [n, width] may come with
// several sets of n texts, one after another, and the loss is their mean.
func (m *Model) Contrastive(images, texts *autograd.Var) *autograd.Var {
	n, partners := images.Dim(0), make([]int, texts.Dim(0))
	for i := range partners {
		partners[i] = i % n
	}
	logits := texts.MatMul(images.T()).Scale(1/m.Temperature).Reshape(-1, n, n) // [sets, texts, images]
	return nn.CrossEntropy(logits, partners).Add(nn.CrossEntropy(logits.T(), partners))
}

// Preference is equation 4, on cosines from [Match]: figures from the data must
// score above the threshold, and generated ones below it.
func (m *Model) Preference(genuine, generated *autograd.Var) *autograd.Var {
	logit := func(cosines *autograd.Var) *autograd.Var {
		return cosines.Sub(m.Threshold.On(cosines.Tape())).Scale(1 / m.Temperature)
	}
	return logit(genuine).Neg().Softplus().Mean().Add(logit(generated).Softplus().Mean())
}
