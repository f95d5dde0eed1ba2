package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"weak"

	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/tensor"
)

// maxElements lets kernels count in 32 bits, with room to spare.
const maxElements = 1 << 30

type address = driver.Address

type buffer struct {
	*block
	device *Device
	length int
}

func (b *buffer) Len() int { return b.length }

// A block is an allocation. It is idle once the collector has taken its buffer.
// It keeps its uses, so it can be lent again while old work on it is queued.
type block struct {
	start address
	owner weak.Pointer[buffer]
	uses  uses
}

// memory is a caching allocator: it gives nothing back until the GPU is full.
type memory struct {
	blocks map[int][]*block // by length
	held   int              // bytes

	// These last until the end of a method.
	temporaries *tensor.Arena
	operands    []span // not to be collected before their kernel is queued
}

// insider is the backend of tensors that are made while the lock is held.
type insider struct{ Backend }

func (b insider) Alloc(n int, _ bool) tensor.Buffer { return b.device.alloc(n) }

func (d *Device) startMemory() {
	d.blocks, d.temporaries = map[int][]*block{}, d.newArena()
}

func (d *Device) newArena() *tensor.Arena { return tensor.NewArena(insider{d.Backend(FP32)}) }

func (d *Device) endMethod() {
	d.temporaries.Reset()
	clear(d.operands)
	d.operands = d.operands[:0]
}

// Alloc implements [tensor.Backend].
func (b Backend) Alloc(n int, _ bool) tensor.Buffer {
	defer b.device.lock().unlock()
	return b.device.alloc(n)
}

func (d *Device) alloc(n int) *buffer {
	if n > maxElements {
		panic(&Error{fmt.Errorf("a tensor of %d elements is past the GPU's limit of %d; try a smaller batch", n, maxElements)})
	}
	b, class := &buffer{device: d, length: n}, max(n, 1)
	for _, old := range d.blocks[class] {
		if old.owner.Value() == nil {
			b.block, old.owner = old, weak.Make(b)
			return b
		}
	}
	var err error
	b.block = &block{owner: weak.Make(b)}
	if b.start, err = d.driver.Alloc(4 * class); errors.Is(err, driver.ErrOutOfMemory) {
		d.freeIdleBlocks()
		b.start, err = d.driver.Alloc(4 * class)
	}
	if errors.Is(err, driver.ErrOutOfMemory) {
		panic(&Error{fmt.Errorf("%w: %d MiB are in use, and %d more are needed; try a smaller batch or model", err, d.held>>20, ceilDiv(4*class, 1<<20))})
	}
	d.must(err)
	d.blocks[class], d.held = append(d.blocks[class], b.block), d.held+4*class
	return b
}

func (d *Device) freeIdleBlocks() {
	d.wait()
	runtime.GC()
	for class, blocks := range d.blocks {
		d.blocks[class] = nil
		for _, b := range blocks {
			if b.owner.Value() != nil {
				d.blocks[class] = append(d.blocks[class], b)
			} else {
				d.must(d.driver.Free(b.start))
				d.held -= 4 * class
			}
		}
	}
}

func (d *Device) bufferOf(t *tensor.Tensor) *buffer {
	stored, _, _ := t.Layout()
	b, ok := stored.(*buffer)
	if !ok || b.device != d {
		panic(fmt.Sprintf("cuda: this GPU cannot use %v, which is on %s", t, t.Backend().Name()))
	}
	return b
}

// origin is the address of the first element of any view.
func (d *Device) origin(t *tensor.Tensor) address {
	s := d.spanOf(t)
	d.operands = append(d.operands, s)
	return s.start + address(4*s.from)
}

// at is the address of a contiguous tensor, or zero for a nil one.
func (d *Device) at(t *tensor.Tensor) address {
	if t == nil {
		return 0
	}
	if !t.Contiguous() {
		tensor.Misfit("CUDA", "the tensor is not contiguous", t.Shape())
	}
	return d.origin(t)
}

func (d *Device) temporary(shape ...int) *tensor.Tensor {
	return d.temporaries.New(tensor.Float32, shape...)
}

// compact returns t if it is contiguous, and otherwise a temporary copy.
func (d *Device) compact(t *tensor.Tensor) *tensor.Tensor {
	if t.Contiguous() {
		return t
	}
	copied := d.temporary(t.Shape()...)
	d.copy(copied, t)
	return copied
}
