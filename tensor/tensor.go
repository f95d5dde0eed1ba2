// Package tensor holds n-dimensional arrays, and the devices that compute on them.
//
// A [Tensor] is a view (an offset, a shape and strides) of a buffer that belongs
// to a [Backend]. Views cost nothing: a transpose swaps two strides, and a
// broadcast sets one to zero. Weights come from [New] and last as long as they
// are referred to; everything made during a step comes from an [Arena].
//
// Arithmetic is in the methods of Backend, which write to a tensor that the
// caller supplies. Package autograd wraps them in ordinary expressions.
package tensor

import (
	"fmt"
	"slices"
	"unsafe"
)

// DType is the type of a tensor's elements.
type DType int

const (
	// Float32 is for all values. See [Precision] for bfloat16 arithmetic.
	Float32 DType = iota
	// Int32 is for indices and labels.
	Int32
)

func (d DType) String() string { return [...]string{"float32", "int32"}[d] }

// A Tensor is a view of a buffer: element (i, j, …) is at offset + i·strides[0] + j·strides[1] + ….
type Tensor struct {
	storage *storage
	offset  int
	shape   Shape
	strides []int
	room    [8]int // for both, up to four axes, so that a view is one allocation
}

// storage is what the views of one tensor share.
type storage struct {
	backend Backend
	buffer  Buffer // nil once an arena has taken it back
	dtype   DType
	size    int
	serial  Mark // when an arena lent it; zero if none did
}

func newTensor(s *storage, shape Shape) *Tensor { return s.view(0, shape).rowMajor() }

// view returns a tensor with its own copy of shape, and strides of zero.
func (s *storage) view(offset int, shape Shape) *Tensor {
	t, rank := &Tensor{storage: s, offset: offset}, len(shape)
	both := append(append(t.room[:0], shape...), make([]int, rank)...)
	t.shape, t.strides = both[:rank:rank], both[rank:2*rank:2*rank]
	return t
}

// rowMajor sets the strides of a new view, and returns it.
func (t *Tensor) rowMajor() *Tensor {
	step := 1
	for axis, n := range slices.Backward(t.shape) {
		t.strides[axis] = step
		step *= n
	}
	return t
}

func checkedSize(shape Shape) int {
	if !shape.valid() {
		Misfit("New", "a length is negative, or the size overflows", shape)
	}
	return shape.Size()
}

// New returns a lasting tensor of zeros.
func New(b Backend, dtype DType, shape ...int) *Tensor {
	size := checkedSize(shape)
	t := newTensor(&storage{backend: b, buffer: b.Alloc(size, true), dtype: dtype, size: size}, shape)
	b.Fill(t, 0)
	return t
}

// FromFloats returns a lasting tensor that holds a copy of values.
func FromFloats(b Backend, values []float32, shape ...int) *Tensor {
	return New(b, Float32, shape...).SetFloats(values)
}

// Shape returns the lengths of the axes, which the caller must not change.
func (t *Tensor) Shape() Shape { return t.shape }

// Dim is the length of one axis; -1 is the last.
func (t *Tensor) Dim(axis int) int { return t.shape[t.shape.Axis(axis)] }

// Rank is the number of axes.
func (t *Tensor) Rank() int { return len(t.shape) }

// Size is the number of elements.
func (t *Tensor) Size() int { return t.shape.Size() }

// DType is the type of the elements.
func (t *Tensor) DType() DType { return t.storage.dtype }

// Backend is the one that allocated t.
func (t *Tensor) Backend() Backend { return t.storage.backend }

// Layout says where the elements are. Only backends need it.
func (t *Tensor) Layout() (buffer Buffer, offset int, strides []int) {
	if t.storage.buffer == nil {
		panic(fmt.Sprintf("tensor: %v was used after its arena took it back", t))
	}
	return t.storage.buffer, t.offset, t.strides
}

func (t *Tensor) String() string { return fmt.Sprint(t.DType(), t.shape) }

// Floats returns a copy of the elements, in row-major order.
func (t *Tensor) Floats() []float32 { return t.ReadFloats(make([]float32, t.Size())) }

// ReadFloats is [Tensor.Floats] into dst, which it returns.
func (t *Tensor) ReadFloats(dst []float32) []float32 {
	t.requireTransfer("ReadFloats", Float32, len(dst))
	t.Backend().Read(dst, t)
	return dst
}

// Item returns the only element.
func (t *Tensor) Item() float32 {
	if t.Size() != 1 {
		Misfit("Item", "need exactly one element", t.shape)
	}
	return t.Floats()[0]
}

// SetFloats overwrites the elements, in row-major order, and returns t.
func (t *Tensor) SetFloats(values []float32) *Tensor {
	t.requireTransfer("SetFloats", Float32, len(values))
	t.Backend().Write(t, values)
	return t
}

// Ints returns a copy of the elements of an Int32 tensor.
func (t *Tensor) Ints() []int {
	t.requireTransfer("Ints", Int32, t.Size())
	words, values := make([]float32, t.Size()), make([]int, t.Size())
	t.Backend().Read(words, t)
	for i, v := range asInts(words) {
		values[i] = int(v)
	}
	return values
}

// SetInts overwrites the elements of an Int32 tensor, and returns t.
func (t *Tensor) SetInts(values []int) *Tensor {
	t.requireTransfer("SetInts", Int32, len(values))
	words := make([]float32, len(values))
	for i, v := range values {
		if int(int32(v)) != v {
			panic(fmt.Sprintf("tensor: %d does not fit an int32", v))
		}
		asInts(words)[i] = int32(v)
	}
	t.Backend().Write(t, words)
	return t
}

func (t *Tensor) requireTransfer(op string, dtype DType, n int) {
	if t.DType() != dtype || t.Size() != n {
		Misfit(op, fmt.Sprintf("got %d %v values for a tensor of %d %v", n, dtype, t.Size(), t.DType()), t.shape)
	}
}

func asInts(words []float32) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}
