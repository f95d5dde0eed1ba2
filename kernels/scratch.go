package kernels

import (
	"sync"
	"unsafe"

	"github.com/gestalt/gestalt/internal/memory"
)

const cacheLine = 16 // float32s

// Alloc returns n zeros that start on a cache line, so that no vector straddles two.
// It panics if the system has no room for them.
func Alloc(n int) []float32 {
	memory.Require(n)
	data := make([]float32, n+cacheLine)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 4 % cacheLine)
	data = data[skip : skip+n : skip+n]
	adviseHugePages(data)
	return data
}

// scratch is one goroutine's working memory. It grows to the largest need and
// is then reused, so kernels take no buffers from the heap in a steady state.
type scratch struct {
	memory  []float32
	used    int
	tables  map[int][]int32
	product product
}

var scratches = sync.Pool{New: func() any { return &scratch{tables: map[int][]int32{}} }}

func borrow() *scratch { return scratches.Get().(*scratch) }

func (s *scratch) giveBack() {
	s.used = 0
	scratches.Put(s)
}

// floats returns n arbitrary values.
func (s *scratch) floats(n int) []float32 {
	start := s.used
	s.used += roundUp(n, cacheLine)
	if s.used > len(s.memory) {
		s.memory = Alloc(s.used + s.used/4) // slices already handed out keep the old block alive
	}
	return s.memory[start : start+n : start+n]
}

func (s *scratch) zeros(n int) []float32 {
	data := s.floats(n)
	clear(data)
	return data
}

func (s *scratch) matrix(rows, cols int) Matrix { return Dense(s.floats(rows*cols), rows, cols) }

// spacedMatrix leaves a gap after each row, because rows a multiple of 4 kB
// apart evict each other from the L1 cache.
func (s *scratch) spacedMatrix(rows, cols int) Matrix {
	stride := roundUp(cols, 2*cacheLine) + cacheLine
	return Matrix{s.floats(rows * stride), rows, cols, stride}
}

// offsets returns n arbitrary values.
func (s *scratch) offsets(n int) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(s.floats(n)))), n)
}

// multiples returns the table 0, step, 2·step, … of length n, not to be changed.
func (s *scratch) multiples(n, step int) []int32 {
	table := s.tables[step]
	if len(table) < n {
		if len(s.tables) > 256 {
			clear(s.tables)
		}
		table = make([]int32, n)
		for i := range table {
			table[i] = offset(i * step)
		}
		s.tables[step] = table
	}
	return table[:n]
}

func offset(n int) int32 {
	if int(int32(n)) != n {
		panic("kernels: a block of a matrix spans more than 2³¹ elements")
	}
	return int32(n)
}
