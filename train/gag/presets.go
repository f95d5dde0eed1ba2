package gag

import (
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/diffusion"
	"github.com/gestalt/gestalt/nn/policy"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vit"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

func transformer(layers, width, heads, hidden int) nn.TransformerConfig {
	return nn.TransformerConfig{Layers: layers, Width: width, Heads: heads, Hidden: hidden}
}

func updates(steps, batch int, rate, weightDecay float64) Updates {
	return Updates{steps, batch, train.AdamConfig{Rate: rate, Warmup: 0.03, Cooldown: 0.6, WeightDecay: weightDecay, Clip: 1}}
}

// newPolicy has one layer for the board alone, and two for the board with the prompt.
func newPolicy(start env.State, side, patch, width int) policy.Config {
	return policy.Config{
		Cells:  patch,
		Board:  vit.Config{Side: side, Channels: env.BoardChannels, Patch: patch, TransformerConfig: transformer(1, width, 4, 2*width)},
		Fusion: transformer(2, width, 4, 2*width),
		Game:   compose.GameOf(start),
	}
}

func tangramDefault() Config {
	return Config{
		Pretrained: Sources{RewardSources: RewardSources{Teacher: "sentence-transformers/all-MiniLM-L12-v2"}},
		Model: compose.Config{
			Attempts: 24,
			Search:   compose.Settings{Simulations: 16, Considered: 8, Gumbel: 0.5, ValueScale: 0.1},
			Revision: compose.Revision{Rounds: 108, Drafts: 8, Resemblance: 0.85, Moved: 2},
			Reward: clip.Config{
				Width: 128, Temperature: 0.2, Dropout: 0.4, Tower: "cnn",
				CNN:  clip.CNNConfig{Side: 48, Channels: []int{16, 32, 64, 64}, Strides: []int{2, 2, 2, 1}},
				ViT:  vit.Config{Side: 48, Channels: 1, Patch: 8, TransformerConfig: transformer(3, 64, 4, 128)},
				Text: text.Config{TransformerConfig: transformer(0, 64, 4, 128)},
			},
			Policy: newPolicy(tangram.New(), 32, 8, 128),
		},
		Contrastive: ContrastiveConfig{Labels: 10, Parts: 5, Jitter: 0.24, WordDropout: 0.5, Updates: updates(5000, 64, 3e-3, 0.1)},
		Imitation:   updates(12_000, 64, 2e-3, 0.05),
		SelfPlay: SelfPlayConfig{
			Rounds: 60, Games: 64, Replay: 512, Imitated: 0.5, Contrastive: 1, Validation: 64,
			Search: compose.Settings{Simulations: 16, Considered: 8, Gumbel: 1, ValueScale: 0.1},
			Policy: updates(24, 64, 3e-4, 0.05),
			Reward: updates(6, 64, 1e-4, 0.1),
		},
		Editing: EditingConfig{Rounds: 360, Figures: 40, Effort: 4, Replay: 2048, Contrastive: 0.4, Editor: updates(10, 64, 2e-3, 0.1)},
		Methods: MethodsConfig{
			PPO:            PPOConfig{Games: 768, Moves: 224, Rate: 3e-4},
			Autoregressive: updates(6000, 64, 1e-3, 0.05),
			Diffusion:      DiffusionConfig{diffusion.Config{Timesteps: 100, TransformerConfig: transformer(4, 128, 4, 256)}, updates(20_000, 64, 2e-3, 0.05)},
		},
	}
}

// rectDefault gives each cell of the canvas one pixel, and has no jitter: position is what is judged.
func rectDefault() Config {
	c := tangramDefault()
	c.Pretrained, c.Model.Attempts, c.Model.Revision, c.Editing = Sources{}, 8, compose.Revision{}, EditingConfig{}
	c.Model.Reward.Width, c.Model.Reward.Temperature, c.Model.Reward.Dropout = 64, 0.1, 0
	c.Model.Reward.CNN = clip.CNNConfig{Side: rect.CanvasSide, Channels: []int{16, 32, 32}, Strides: []int{1, 2, 2}}
	c.Model.Reward.ViT.Side, c.Model.Reward.ViT.Patch = rect.CanvasSide, 4
	c.Model.Reward.Text.Layers = 1 // a bag of words cannot tell width from height
	c.Model.Policy = newPolicy(new(rect.State), rect.CanvasSide, 4, 64)
	c.Contrastive = ContrastiveConfig{Labels: 1, Updates: updates(3000, 64, 2e-3, 0.05)}
	c.SelfPlay.Rounds, c.SelfPlay.Validation = 100, 100
	c.Methods.Diffusion.Model.TransformerConfig = transformer(4, 64, 4, 128)
	return c
}

// presets derives the other sizes from a task's default.
func presets(usual func() Config) map[string]Config {
	tiny := usual()
	tiny.Pretrained = Sources{} // it runs offline
	tiny.Model.Attempts, tiny.Model.Search.Simulations = 2, 8
	tiny.Contrastive.Steps, tiny.Contrastive.Batch = 100, 32
	tiny.Imitation.Steps, tiny.Imitation.Batch = 80, 32
	tiny.Methods.Autoregressive, tiny.Methods.Diffusion.Updates = tiny.Imitation, tiny.Imitation
	tiny.Methods.PPO.Games, tiny.Methods.PPO.Moves = 48, 96
	if tiny.Model.Revision.Rounds > 0 {
		tiny.Model.Revision.Rounds, tiny.Editing.Rounds, tiny.Editing.Effort, tiny.Editing.Editor.Steps = 6, 2, 2, 2
	}
	play := &tiny.SelfPlay
	play.Rounds, play.Games, play.Validation, play.Search.Simulations, play.Policy.Steps, play.Reward.Steps = 2, 12, 12, 8, 3, 2

	// The sizes below are for networks that start from scratch, as the paper's reward for rectangles does.
	paper := usual()
	paper.Model.Revision = compose.Revision{}
	paper.Pretrained = Sources{ViT: "google/vit-base-patch16-224", BERT: "google-bert/bert-base-uncased"}
	if paper.Model.Policy.Game == compose.GameOf(tangram.New()) {
		paper.Pretrained.CLIP = "openai/clip-vit-base-patch32"
	}
	base := transformer(12, 768, 12, 3072)
	reward, prior := &paper.Model.Reward, &paper.Model.Policy
	reward.Tower, reward.Width, reward.Temperature, reward.Dropout = "vit", 512, 0.07, 0
	reward.ViT = vit.Config{Side: 224, Channels: 1, Patch: 32, ClassToken: true, TransformerConfig: base}
	reward.Text.TransformerConfig = base
	prior.Board = vit.Config{Side: 224, Channels: env.BoardChannels, Patch: 16, TransformerConfig: base}
	prior.Cells, prior.Fusion = 4, transformer(4, 768, 12, 3072)
	paper.Contrastive.Parts = 0
	paper.Contrastive.Updates, paper.Imitation = updates(10_000, 256, 5e-5, 0.1), updates(20_000, 256, 5e-5, 0)
	paper.Methods.Autoregressive, paper.Methods.Diffusion.Updates = paper.Imitation, updates(100_000, 512, 1e-4, 0.01)
	paper.Methods.Diffusion.Model = diffusion.Config{Timesteps: 1000, TransformerConfig: base}
	paper.Methods.PPO = PPOConfig{Games: 2048, Rate: 5e-5}
	play = &paper.SelfPlay
	play.Rounds, play.Games, play.Replay = 200, 2048, 8192
	play.Search.Simulations, play.Search.Considered = 64, 16
	play.Policy, play.Reward = updates(56, 256, 5e-5, 0), updates(8, 256, 1e-8, 0)

	return map[string]Config{"tiny": tiny, "default": usual(), "paper": paper}
}
