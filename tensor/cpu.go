package tensor

import (
	"fmt"
	"sync"

	"github.com/gestalt/gestalt/kernels"
)

// CPU is the backend that runs package kernels. Its zero value multiplies in
// float32. CPU backends of any precision can use each other's tensors.
type CPU struct {
	Precision Precision
	// OneCore suits a caller that runs several computations at once, one on each core.
	OneCore bool
}

var _ Backend = CPU{}

type cpuBuffer struct {
	data  []float32
	cache *kernels.Cache // only in lasting buffers
}

func (b *cpuBuffer) Len() int { return len(b.data) }

// Name includes the kernel path and the number of threads.
func (c CPU) Name() string {
	path, _ := kernels.Path()
	return fmt.Sprintf("cpu (%s, %v, %d threads)", path, c.Precision, kernels.Threads())
}

// Alloc implements [Backend].
func (CPU) Alloc(n int, lasting bool) Buffer {
	b := &cpuBuffer{data: kernels.Alloc(n)}
	if lasting {
		b.cache = new(kernels.Cache)
	}
	return b
}

func bufferOf(t *Tensor) *cpuBuffer {
	buffer, _, _ := t.Layout()
	b, ok := buffer.(*cpuBuffer)
	if !ok {
		panic(fmt.Sprintf("tensor: the CPU cannot use %v, which is on %s", t, t.Backend().Name()))
	}
	return b
}

// input returns the elements of a contiguous tensor, or nil for a nil one.
func input(t *Tensor) []float32 {
	if t == nil {
		return nil
	}
	if !t.Contiguous() {
		Misfit("CPU", "the tensor is not contiguous", t.shape)
	}
	return bufferOf(t).data[t.offset:][:t.Size()]
}

// output is input for a tensor that is about to change.
func output(t *Tensor) []float32 {
	if t != nil {
		willChange(t)
	}
	return input(t)
}

// willChange drops any packed copy of t. Every write comes through here, which
// is why weights need packing only once after each change.
func willChange(t *Tensor) {
	if cache := bufferOf(t).cache; cache != nil {
		cache.Invalidate()
	}
}

// rows views the elements of t as a matrix with a row for each run of its last axis.
func rows(data []float32, t *Tensor) kernels.Matrix {
	if data == nil {
		return kernels.Matrix{}
	}
	return kernels.Dense(data, t.shape[:t.Rank()-1].Size(), t.Dim(-1))
}

// wrap views host memory as a tensor.
func wrap(data []float32, shape Shape) *Tensor {
	return newTensor(&storage{backend: CPU{}, buffer: &cpuBuffer{data: data}, size: len(data)}, shape)
}

var spares = sync.Pool{New: func() any { return new([]float32) }}

// temporary lends a tensor for the length of one operation.
func temporary(shape Shape) (t *Tensor, giveBack func()) {
	spare := spares.Get().(*[]float32)
	if len(*spare) < shape.Size() {
		*spare = kernels.Alloc(shape.Size())
	}
	return wrap((*spare)[:shape.Size()], shape), func() { spares.Put(spare) }
}

// compact returns a contiguous copy of t for the length of one operation.
func compact(t *Tensor) (copied *Tensor, giveBack func()) {
	copied, giveBack = temporary(t.shape)
	CPU{}.Copy(copied, t)
	return copied, giveBack
}

// Write implements [Backend].
func (c CPU) Write(dst *Tensor, values []float32) { c.Copy(dst, wrap(values, dst.shape)) }

// Read implements [Backend].
func (c CPU) Read(values []float32, x *Tensor) { c.Copy(wrap(values, x.shape), x) }

// Wait implements [Backend]. The CPU queues nothing.
func (CPU) Wait() {}

// Bernoulli implements [Backend].
func (CPU) Bernoulli(dst *Tensor, chance float64, value float32, seed uint64) {
	kernels.Bernoulli(output(dst), chance, value, seed)
}

// Adam implements [Backend].
func (CPU) Adam(weight, mean, square, grad *Tensor, step Adam) {
	step.Update(output(weight), input(grad), output(mean), output(square))
}
