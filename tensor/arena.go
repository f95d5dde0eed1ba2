package tensor

import (
	"math/bits"
	"slices"
)

// An Arena lends memory for one step at a time. Buffers that come back are
// lent again, most recent first, so a repeated step allocates nothing and finds
// its memory in the cache. Using a tensor after it has gone back panics.
//
// An Arena serves one goroutine.
type Arena struct {
	backend Backend
	idle    map[int][]Buffer // by size class
	lent    []*storage       // oldest first
	serial  Mark
	bytes   int
}

// A Mark is a moment in an arena's life.
type Mark int

// NewArena returns an empty arena.
func NewArena(b Backend) *Arena { return &Arena{backend: b, idle: map[int][]Buffer{}} }

// resting is how many of the latest buffers to come back are not lent yet. A device
// that runs small kernels side by side would have to wait for their last readers.
func (a *Arena) resting(class int) int {
	if _, onCPU := a.backend.(CPU); onCPU || class > 1<<22 {
		return 0
	}
	return 4
}

// sizeClass rounds up by at most a quarter, so that batches of varying size share buffers.
func sizeClass(n int) int {
	step := max(64, 1<<bits.Len(uint(n))/8)
	return (max(n, 1) + step - 1) / step * step
}

// New lends a tensor whose elements are arbitrary.
func (a *Arena) New(dtype DType, shape ...int) *Tensor {
	a.serial++
	s := &storage{backend: a.backend, dtype: dtype, size: checkedSize(shape), serial: a.serial}
	class := sizeClass(s.size)
	idle := a.idle[class]
	if i := len(idle) - 1 - a.resting(class); i >= 0 {
		s.buffer = idle[i]
		a.idle[class] = slices.Delete(idle, i, i+1)
	} else {
		s.buffer = a.backend.Alloc(class, false)
		a.bytes += 4 * class
	}
	a.lent = append(a.lent, s)
	return newTensor(s, shape)
}

// Bytes is all the memory that the arena holds, lent or not.
func (a *Arena) Bytes() int { return a.bytes }

// Mark returns the present moment.
func (a *Arena) Mark() Mark { return a.serial }

// LentSince reports whether t was lent after a mark of its arena.
func (t *Tensor) LentSince(m Mark) bool { return t.storage.serial > m }

// Release takes back one tensor that the arena lent, with all its views.
func (a *Arena) Release(t *Tensor) {
	if !t.LentSince(0) {
		panic("tensor: Release of " + t.String() + ", which no arena lent")
	}
	a.takeBack(t.storage)
}

// ReleaseSince takes back everything lent after m, except the given tensors.
func (a *Arena) ReleaseSince(m Mark, except ...*Tensor) {
	first := len(a.lent)
	for first > 0 && a.lent[first-1].serial > m {
		first--
	}
	for _, s := range slices.Backward(a.lent[first:]) {
		if !slices.ContainsFunc(except, func(t *Tensor) bool { return t.storage == s }) {
			a.takeBack(s)
		}
	}
	kept := slices.DeleteFunc(a.lent[first:], func(s *storage) bool { return s.buffer == nil })
	a.lent = a.lent[:first+len(kept)]
}

// Reset takes back everything.
func (a *Arena) Reset() { a.ReleaseSince(0) }

func (a *Arena) takeBack(s *storage) {
	if s.buffer != nil {
		class := sizeClass(s.size)
		a.idle[class], s.buffer = append(a.idle[class], s.buffer), nil
	}
}
