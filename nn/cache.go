package nn

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// A KVCache runs a causal [Decoder] a few positions at a time. It keeps the keys
// and values of earlier positions and of the memory, so each is computed once.
type KVCache struct {
	decoder    *Decoder
	memoryMask autograd.Mask
	blocks     []blockCache
}

type blockCache struct{ self, cross *keyValues }

type keyValues struct {
	k, v   *tensor.Tensor // [batch, capacity, width]
	length int
}

// NewKVCache starts sequences of at most capacity positions. It lives on
// memory's tape, which must be in [autograd.Infer] mode.
func (d *Decoder) NewKVCache(memory *autograd.Var, memoryMask autograd.Mask, capacity int) *KVCache {
	t, shape := memory.Tape(), memory.Shape().With(1, capacity)
	if t.Mode() != autograd.Infer {
		panic("nn: no gradient flows through a KVCache; use a tape in Infer mode")
	}
	c := &KVCache{decoder: d, memoryMask: memoryMask}
	for _, b := range d.Blocks {
		c.blocks = append(c.blocks, blockCache{
			self:  &keyValues{t.New(shape...), t.New(shape...), 0},
			cross: &keyValues{b.Cross.Key.Forward(memory).Value(), b.Cross.Value.Forward(memory).Value(), memory.Dim(1)},
		})
	}
	return c
}

// Next returns the decoder's output for the next positions, x [batch, n, width].
func (c *KVCache) Next(x *autograd.Var) *autograd.Var {
	d := c.decoder
	return runBlocks(d.Path, d.Blocks, x, func(i int, x *autograd.Var) *autograd.Var {
		return d.Blocks[i].forward(x, nil, autograd.Mask{Causal: true}, c.memoryMask, c.blocks[i])
	})
}

// extend appends k and v, unless they are nil, and returns all so far.
func (c *keyValues) extend(t *autograd.Tape, k, v *autograd.Var) (allK, allV *autograd.Var) {
	if k != nil {
		t.Backend().Copy(c.k.Narrow(1, c.length, k.Dim(1)), k.Value())
		t.Backend().Copy(c.v.Narrow(1, c.length, v.Dim(1)), v.Value())
		c.length += k.Dim(1)
	}
	return t.Const(c.k.Narrow(1, 0, c.length)), t.Const(c.v.Narrow(1, 0, c.length))
}
