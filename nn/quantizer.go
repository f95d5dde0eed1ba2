package nn

import (
	"cmp"
	"errors"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// QuantizerConfig describes a codebook and how it learns.
type QuantizerConfig struct {
	Codes int `json:"codes" toml:"codes"`
	Width int `json:"width" toml:"width"`
	// Commitment weighs the loss that pulls vectors toward their codes.
	Commitment float32 `json:"commitment" toml:"commitment"`
	// With a Decay, each code is a running mean of the vectors that chose it.
	// With none, codes learn by gradient.
	Decay float32 `json:"decay" toml:"decay"`
	// Restart moves a code to a vector of the batch when its running use falls
	// below this fraction of an even share. It needs a Decay, and the tape's Rand.
	Restart float32 `json:"restart" toml:"restart"`
}

// Validate implements [Config].
func (c QuantizerConfig) Validate() error {
	if c.Restart > 0 && c.Decay == 0 {
		return errors.New("restart needs a decay")
	}
	return cmp.Or(Within("codes", c.Codes, 1, 1<<16), Within("width", c.Width, 1, 8192),
		Within("commitment", c.Commitment, 0, 100), Within("decay", c.Decay, 0, 0.99999), Within("restart", c.Restart, 0, 1))
}

// A Quantizer replaces each vector with the nearest of a set of codes.
type Quantizer struct {
	QuantizerConfig
	Path     string
	Codebook *Param // [codes, width]
	Use      *Param // [codes, 1]: the running number of vectors that choose each; nil with no Decay
}

// NewQuantizer returns one with small random codes.
func NewQuantizer(s Scope, c QuantizerConfig) *Quantizer {
	q := &Quantizer{QuantizerConfig: c, Path: s.path, Codebook: s.Param("codebook", Normal(0.1), c.Codes, c.Width)}
	if c.Decay > 0 {
		q.Codebook.Trainable, q.Use = false, s.State("use", Constant(0), c.Codes, 1)
	}
	return q
}

// Nearest maps vectors […, width] to the indices […] of their codes.
func (q *Quantizer) Nearest(x *autograd.Var) *tensor.Tensor {
	// |x - c|² is least where x·c - |c|²/2 is greatest.
	codes := x.Tape().Const(q.Codebook.Value)
	return x.Tape().Layer(q.Path+".nearest", func() *autograd.Var { // so that a hook can tell the codes
		return x.Detach().Linear(codes.T(), autograd.Epilogue{Bias: codes.Square().Sum(-1).Scale(-0.5)})
	}).ArgMax()
}

// Lookup maps indices […] to their codes […, width].
func (q *Quantizer) Lookup(t *autograd.Tape, indices *tensor.Tensor) *autograd.Var {
	return t.Layer(q.Path, func() *autograd.Var { return q.Codebook.On(t).Gather(indices) })
}

// Forward returns the nearest codes, through which gradients pass straight to x,
// their indices, and the loss that keeps vectors and codes together.
func (q *Quantizer) Forward(x *autograd.Var) (quantized *autograd.Var, indices *tensor.Tensor, loss *autograd.Var) {
	indices = q.Nearest(x)
	codes := q.Lookup(x.Tape(), indices)
	loss = MSE(x, codes.Detach()).Scale(q.Commitment)
	if q.Decay == 0 {
		loss = loss.Add(MSE(codes, x.Detach()))
	} else if x.Tape().Mode() == autograd.Train {
		q.follow(x.Detach().Reshape(-1, q.Width), indices.Reshape(-1))
	}
	return x.StraightThrough(codes), indices, loss
}

// follow moves each code toward the vectors [n, width] that chose it.
func (q *Quantizer) follow(vectors *autograd.Var, indices *tensor.Tensor) {
	t := vectors.Tape()
	b, codes := t.Backend(), q.Codebook.On(t)
	ones, counts, pull := t.New(indices.Size(), 1), t.Zeros(q.Codes, 1), t.Zeros(q.Codes, q.Width)
	b.Fill(ones, 1)
	b.ScatterAdd(counts, ones, indices)
	b.ScatterAdd(pull, vectors.Sub(codes.Gather(indices)).Value(), indices)
	t.Share().Sum(counts, pull)
	q.Use.approach(t.Const(counts), 1-q.Decay)
	step := t.Const(pull).Scale(1 - q.Decay).Div(q.Use.On(t).Affine(1, 1e-9))
	b.Zip(tensor.Add, q.Codebook.Value, q.Codebook.Value, step.Value())
	if q.Restart > 0 {
		q.restart(t.Share().Join(vectors))
	}
}

func (q *Quantizer) restart(vectors *autograd.Var) {
	t, share := vectors.Tape(), float32(vectors.Dim(0))/float32(q.Codes)
	for code, use := range q.Use.Value.Floats() {
		if use < q.Restart*share {
			t.Backend().Copy(q.Codebook.Value.Narrow(0, code, 1), vectors.Value().Narrow(0, t.Random().IntN(vectors.Dim(0)), 1))
			t.Backend().Fill(q.Use.Value.Narrow(0, code, 1), min(1, 2*q.Restart)*share)
		}
	}
}
