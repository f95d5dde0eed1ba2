// Package nn has the layers from which models are built, and their files.
//
// A layer is a struct of weights with a Forward method. Its constructor takes a
// [Scope], which gives the layer a path such as "decoder.blocks.1.attn" and
// supplies its weights, fresh or from a file. The path names those weights in
// the file, and the layer in an [autograd.Hook].
//
// Images have their channels last, and sequences are [batch, length, width].
package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// A Param is a named tensor that belongs to a model.
type Param struct {
	Name      string
	Value     *tensor.Tensor
	Trainable bool // false for running statistics, which no optimiser touches
}

// On puts p on a tape. A nil Param gives a nil Var.
func (p *Param) On(t *autograd.Tape) *autograd.Var {
	switch {
	case p == nil:
		return nil
	case p.Trainable:
		return t.Param(p.Value)
	}
	return t.Const(p.Value)
}

// Params lists a model's tensors in the order in which they were made.
type Params []*Param

// Under returns those at or below any of the given paths.
func (ps Params) Under(paths ...string) Params {
	return slices.DeleteFunc(slices.Clone(ps), func(p *Param) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(p.Name+".", path+".") })
	})
}

// Count is the number of trainable numbers.
func (ps Params) Count() (count int) {
	for _, p := range ps {
		if p.Trainable {
			count += p.Value.Size()
		}
	}
	return count
}

// A Scope is a place in a model that is being built.
type Scope struct {
	path string
	gain float32 // on fresh weights
	*builder
}

type builder struct {
	backend tensor.Backend
	supply  func(name string, init Init, shape tensor.Shape) *tensor.Tensor
	params  Params
}

// NewScope returns the root of a model with fresh weights. [Archive.Restore]
// builds one with stored weights.
func NewScope(b tensor.Backend, rng *rand.Rand) Scope {
	return Scope{gain: 1, builder: &builder{backend: b, supply: func(_ string, init Init, shape tensor.Shape) *tensor.Tensor {
		values := make([]float32, shape.Size())
		for i := range values {
			values[i] = init(rng)
		}
		return tensor.FromFloats(b, values, shape...)
	}}}
}

// Outline returns the names and shapes of what build makes, and takes no memory for their values.
func Outline(build func(Scope)) Params {
	zero := tensor.New(tensor.CPU{}, tensor.Float32)
	root := Scope{builder: &builder{backend: tensor.CPU{}, supply: func(_ string, _ Init, shape tensor.Shape) *tensor.Tensor {
		return zero.Expand(shape...)
	}}}
	build(root)
	return root.params
}

// Path is the scope's dotted name.
func (s Scope) Path() string { return s.path }

// Backend is the device that holds the weights.
func (s Scope) Backend() tensor.Backend { return s.backend }

// In returns the scope of a part.
func (s Scope) In(name string) Scope {
	s.path = strings.TrimPrefix(s.path+"."+name, ".")
	return s
}

// Amplified returns the same scope, with its fresh weights multiplied by gain.
// A deep stack with no normalisation needs that, or its signal fades away.
func (s Scope) Amplified(gain float32) Scope {
	s.gain *= gain
	return s
}

// At returns the scope of item i of a list of parts.
func (s Scope) At(name string, i int) Scope { return s.In(name).In(strconv.Itoa(i)) }

// Params returns all that has been made in this scope and below it.
func (s Scope) Params() Params {
	if s.path == "" {
		return slices.Clone(s.params)
	}
	return s.params.Under(s.path)
}

// Param makes a trainable tensor.
func (s Scope) Param(name string, init Init, shape ...int) *Param {
	name = s.In(name).path
	if slices.ContainsFunc(s.params, func(p *Param) bool { return p.Name == name }) {
		panic("nn: two parameters are named " + name)
	}
	value := s.supply(name, func(rng *rand.Rand) float32 { return s.gain * init(rng) }, shape)
	p := &Param{name, value, true}
	s.params = append(s.params, p)
	return p
}

// State makes a tensor that is saved with the model but has no gradient.
func (s Scope) State(name string, init Init, shape ...int) *Param {
	p := s.Param(name, init, shape...)
	p.Trainable = false
	return p
}

// An Init draws one element of a fresh tensor.
type Init func(*rand.Rand) float32

// Constant gives every element one value.
func Constant(value float32) Init { return func(*rand.Rand) float32 { return value } }

// Normal draws with mean zero and the given standard deviation.
func Normal(deviation float64) Init {
	return func(rng *rand.Rand) float32 { return float32(rng.NormFloat64() * deviation) }
}

// FanIn draws from ±1/√inputs, so that a sum over that many inputs stays small.
func FanIn(inputs int) Init {
	bound := 1 / math.Sqrt(float64(inputs))
	return func(rng *rand.Rand) float32 { return float32((2*rng.Float64() - 1) * bound) }
}
