// Package diffusion is the classifier-guided baseline of the GAG MCTS paper: a
// DDPM (Ho et al., 2020) over the position and angle of every piece at once,
// steered by losses that stand for the rules. Equation numbers are that paper's.
package diffusion

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/tensor"
)

// Kind names the model files of a task's diffusion model.
func Kind(task string) string { return task + "-diffusion" }

// Config is the size of a [Model]. Training takes the last two from the data.
type Config struct {
	Timesteps int `json:"timesteps" toml:"timesteps"`
	nn.TransformerConfig
	Text   text.Config `json:"text" toml:"-"`
	Pieces Pieces      `json:"pieces" toml:"-"`
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	return cmp.Or(c.ValidateSizes(), nn.Section("text", c.Text), nn.Section("pieces", c.Pieces))
}

// ValidateSizes is Validate without what comes from the data.
func (c Config) ValidateSizes() error {
	return cmp.Or(nn.Within("timesteps", c.Timesteps, 1, 10_000), c.TransformerConfig.Validate())
}

// Model predicts the noise in the poses of a set of pieces.
type Model struct {
	Config
	Prompt   text.Encoder
	Goal     *nn.Linear
	Pose     *nn.Linear
	Identity *nn.Embedding
	Encoder  *nn.Encoder
	Norm     *nn.LayerNorm
	Noise    *nn.Linear

	signal  []float64 // ᾱ, the share of the variance that is signal after each step; 1 at first
	backend tensor.Backend
}

// waves is how many frequencies describe a time or a coordinate.
const waves = 6

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	return &Model{
		Config:   c,
		Prompt:   text.New(s.In("text"), c.Text),
		Goal:     nn.NewLinear(s.In("goal"), c.Text.Width+1+2*waves, c.Width).Then(tensor.GELU),
		Pose:     nn.NewLinear(s.In("pose"), len(pose{})*(1+2*waves), c.Width),
		Identity: nn.NewEmbedding(s.In("identity"), len(c.Pieces.Outlines), c.Width, 0.5),
		Encoder:  nn.NewEncoder(s.In("encoder"), c.TransformerConfig, tensor.GELU),
		Norm:     nn.NewLayerNorm(s.In("norm"), c.Width),
		Noise:    nn.NewLinear(s.In("noise"), c.Width, len(pose{})),
		signal:   cosineSchedule(c.Timesteps),
		backend:  s.Backend(),
	}
}

// cosineSchedule is that of Nichol and Dhariwal (2021), which suits any number of steps.
func cosineSchedule(steps int) []float64 {
	level := func(t int) float64 {
		return math.Pow(math.Cos((float64(t)/float64(steps)+0.008)/1.008*math.Pi/2), 2)
	}
	signal := []float64{1}
	for t := range steps {
		signal = append(signal, signal[t]*max(level(t+1)/level(t), 0.001))
	}
	return signal
}

// appendWaves appends x, and its sines and cosines an octave apart.
func appendWaves(dst []float32, x float64) []float32 {
	dst = append(dst, float32(x))
	for i := range waves {
		sin, cos := math.Sincos(math.Ldexp(x, i))
		dst = append(dst, float32(sin), float32(cos))
	}
	return dst
}

// forward returns the noise [batch, most pieces, 3] in drafts at some times, given their prompts [batch, width].
func (m *Model) forward(prompts *autograd.Var, drafts []Draft, times []int) *autograd.Var {
	t, batch, most := prompts.Tape(), len(drafts), 0
	lengths := make([]int, batch)
	for i, d := range drafts {
		lengths[i], most = len(d), max(most, len(d))
	}
	const perPiece = len(pose{}) * (1 + 2*waves)
	var clocks []float32
	poses, outlines := make([]float32, batch*most*perPiece), make([]int, batch*most)
	for i, d := range drafts {
		clocks = appendWaves(clocks, float64(times[i])/float64(m.Timesteps))
		for j, piece := range d {
			outlines[i*most+j] = piece.outline
			features := poses[(i*most+j)*perPiece:][:0]
			for _, x := range piece.pose {
				features = appendWaves(features, x)
			}
		}
	}
	goal := m.Goal.Forward(autograd.Concat(1, prompts, t.Input(clocks, batch, 1+2*waves))).Unsqueeze(1) // [batch, 1, width]
	x := m.Pose.Forward(t.Input(poses, batch, most, perPiece)).Add(m.Identity.Forward(t, t.Indices(outlines, batch, most)))
	return m.Noise.Forward(m.Norm.Forward(m.Encoder.Forward(x.Add(goal), nn.PaddingMask(t, lengths, most))))
}

// Loss adds noise to each draft as far as a random time, and returns the mean
// squared error of the noise that the model finds.
func (m *Model) Loss(t *autograd.Tape, prompts []string, drafts []Draft, rng *rand.Rand) *autograd.Var {
	noisy, noise, times := make([]Draft, len(drafts)), make([][]float32, len(drafts)), make([]int, len(drafts))
	for i, d := range drafts {
		times[i] = 1 + rng.IntN(m.Timesteps)
		signal := m.signal[times[i]]
		for _, piece := range d {
			for k, x := range piece.pose {
				epsilon := rng.NormFloat64()
				piece.pose[k], noise[i] = math.Sqrt(signal)*x+math.Sqrt(1-signal)*epsilon, append(noise[i], float32(epsilon))
			}
			noisy[i] = append(noisy[i], piece)
		}
	}
	found := m.forward(m.Prompt.Forward(t, prompts), noisy, times)
	var places []int // that are not padding
	var targets []float32
	for i, row := range noise {
		for j := range row {
			places = append(places, i*found.Dim(1)*found.Dim(2)+j)
		}
		targets = append(targets, row...)
	}
	return nn.MSE(found.Reshape(-1).Gather(t.Indices(places, len(places))), t.Input(targets, len(targets)))
}
