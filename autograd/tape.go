// Package autograd differentiates programs as they run.
//
// Every op on a [Var] computes its result at once, and leaves on the [Tape] a
// function that passes the result's gradient back to the op's inputs.
// [Tape.Backward] calls those functions in reverse order. That is all of
// backpropagation; each op's derivative stands beside it, and [Tape.Record]
// adds your own.
//
// A tape owns the values and gradients of one step, until [Tape.Reset]. Weights
// are plain tensors that it only reads, so many goroutines can run one model,
// each on its own tape.
package autograd

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// A Mode says what a tape is for.
type Mode int

const (
	// Infer records nothing, and frees each layer's workings as it ends.
	Infer Mode = iota
	// Train records gradients. Layers drop out, and update their running statistics.
	Train
	// Probe records gradients, but layers behave as in Infer.
	Probe
)

// A Tape records the ops of one step. It serves one goroutine.
type Tape struct {
	Rand *rand.Rand // for ops and layers that draw; see [Tape.Random]
	Hook Hook       // may be nil
	Team Team       // nil for one process

	backend tensor.Backend
	arena   *tensor.Arena
	grads   *tensor.Arena // of parameters only, which outlast the parts of a batch
	mode    Mode
	step    uint32 // counts resets
	nodes   []node
	params  map[*tensor.Tensor]*Var
	pass    backwardPass
	watcher watcher

	helpers []*Tape // see BackwardInParts
	helper  bool

	share   Share     // see InShares
	message []float32 // to the team; kept for its memory
}

// A node is one op. One with no result marks the edge of a layer.
type node struct {
	result   *Var
	backward func(dy *tensor.Tensor)
}

// NewTape returns an empty tape that computes on b.
func NewTape(b tensor.Backend, mode Mode) *Tape {
	return &Tape{backend: b, arena: tensor.NewArena(b), grads: tensor.NewArena(b), mode: mode, params: map[*tensor.Tensor]*Var{}}
}

// Backend is the device that the tape computes on.
func (t *Tape) Backend() tensor.Backend { return t.backend }

// Mode is the current mode.
func (t *Tape) Mode() Mode { return t.mode }

// Random returns Rand, which a layer that draws random numbers cannot do without.
func (t *Tape) Random() *rand.Rand {
	if t.Rand == nil {
		panic("autograd: this model draws random numbers; set Tape.Rand")
	}
	return t.Rand
}

// Bytes is the memory that the tape holds for values and gradients.
func (t *Tape) Bytes() int {
	total := t.arena.Bytes() + t.grads.Bytes()
	for _, helper := range t.helpers {
		total += helper.Bytes()
	}
	return total
}

// NoGrad runs f in [Infer] mode: no gradients, and so no dropout or batch statistics either.
func (t *Tape) NoGrad(f func()) {
	defer func(mode Mode) { t.mode = mode }(t.mode)
	t.mode = Infer
	f()
}

// Reset ends a step. Every value and gradient on the tape becomes invalid.
func (t *Tape) Reset() {
	t.forget()
	t.arena.Reset()
	t.grads.Reset()
	for _, helper := range t.helpers {
		helper.Reset()
	}
}

// forget drops the ops and the parameters, but keeps their memory lent.
func (t *Tape) forget() {
	t.step++
	clear(t.nodes)
	clear(t.params)
	t.nodes = t.nodes[:0]
}

// New returns a float32 tensor of arbitrary values that lasts until Reset, or,
// inside a backward function, until that returns.
func (t *Tape) New(shape ...int) *tensor.Tensor { return t.arena.New(tensor.Float32, shape...) }

// Zeros is [Tape.New], cleared.
func (t *Tape) Zeros(shape ...int) *tensor.Tensor {
	x := t.New(shape...)
	t.backend.Fill(x, 0)
	return x
}

// Indices copies integers, such as tokens or labels, to the tape.
func (t *Tape) Indices(values []int, shape ...int) *tensor.Tensor {
	return t.arena.New(tensor.Int32, shape...).SetInts(values)
}

// Input copies values to the tape, as a constant.
func (t *Tape) Input(values []float32, shape ...int) *Var {
	return t.Const(t.New(shape...).SetFloats(values))
}

// Const wraps a tensor that needs no gradient.
func (t *Tape) Const(x *tensor.Tensor) *Var {
	if x.DType() != tensor.Float32 {
		tensor.Misfit("Const", "only float32 tensors take part in arithmetic", x.Shape())
	}
	return &Var{tape: t, value: x, step: t.step}
}

// Param wraps a tensor whose gradient is wanted; see [Tape.Grad].
func (t *Tape) Param(x *tensor.Tensor) *Var {
	if t.mode == Infer {
		return t.Const(x)
	}
	v := t.params[x]
	if v == nil {
		v = t.Const(x)
		v.tracked, v.param, t.params[x] = true, true, v
	}
	return v
}

// Grad returns the gradient of a tensor given to [Tape.Param], after Backward.
// It is nil if the loss does not depend on the tensor.
func (t *Tape) Grad(param *tensor.Tensor) *tensor.Tensor {
	if v := t.params[param]; v != nil {
		return v.grad
	}
	return nil
}

// Record adds an op to the tape, and is how every op is defined. Given dy, the
// gradient of result, backward must call [Var.Accumulate] on each input. It may
// overwrite dy, which is contiguous. Inputs may be nil.
func (t *Tape) Record(op string, result *tensor.Tensor, inputs []*Var, backward func(dy *tensor.Tensor)) *Var {
	y := t.Const(result)
	for _, x := range inputs {
		if x != nil && x.tape != t {
			panic("autograd: the inputs of " + op + " are on different tapes")
		}
		x.requireCurrent(op)
	}
	y.tracked = t.mode != Infer && slices.ContainsFunc(inputs, (*Var).NeedsGrad)
	if t.Hook != nil {
		backward = t.watchOp(op, y, inputs, backward)
	}
	if y.tracked {
		t.nodes = append(t.nodes, node{y, backward})
	}
	return y
}
