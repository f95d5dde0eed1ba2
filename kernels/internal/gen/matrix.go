package main

import (
	"fmt"
	"slices"
	"strings"
)

// A matrix is a kernels.Matrix argument.
type matrix struct {
	name   string
	offset int       // in the arguments
	row    *register // the start of the current row
}

func (m *matrix) field(name string, offset int) literal {
	return literal(fmt.Sprintf("%s_%s+%d(FP)", m.name, name, m.offset+offset))
}

func (m *matrix) data() literal   { return m.field("Data_base", 0) }
func (m *matrix) rows() literal   { return m.field("Rows", 24) }
func (m *matrix) cols() literal   { return m.field("Cols", 32) }
func (m *matrix) stride() literal { return m.field("Stride", 40) }

// A kernel is a function of matrices and scalars. Its loops cover the first
// matrix, which is never empty.
type kernel struct {
	*function
	matrices []*matrix
	scalars  map[string]literal
}

// kernel defines one whose parameters are listed as "matrices; float32s; ints".
func (f *file) kernel(name, list string, body func(k *kernel, m []*matrix)) {
	k, size := &kernel{scalars: map[string]literal{}}, 0
	var parameters []string
	for i, names := range strings.Split(list, ";") {
		kind, width := []string{"Matrix", "float32", "int"}[i], []int{48, 4, 8}[i]
		for _, name := range strings.Fields(names) {
			if i == 0 {
				k.matrices = append(k.matrices, &matrix{name: name, offset: size})
			} else {
				k.scalars[name] = literal(fmt.Sprintf("%s+%d(FP)", name, size))
			}
			parameters, size = append(parameters, name+" "+kind), size+width
		}
	}
	f.define(name, name, strings.Join(parameters, ", "), size, func(fn *function) {
		k.function = fn
		k.findConstants()
		k.chooseTail(k.integer(loadInt, k.matrices[0].cols()))
		for _, m := range k.matrices {
			m.row = k.integer(loadInt, m.data())
		}
		body(k, k.matrices)
	})
}

func (k *kernel) scalar(name string) *register { return k.vector(broadcastArgument, k.scalars[name]) }

// chooseTail masks all but the lanes left over when cols fills whole vectors.
func (f *function) chooseTail(cols *register) {
	count := f.integer(loadInt, cols)
	f.emit(andInt, count, immediate(f.lanes-1))
	unused := f.integer(loadInt, immediate(f.lanes))
	f.emit(subInt, unused, count)
	f.emit(setTail, memory{base: f.table, index: unused, scale: 4}, count)
}

// eachRow runs body with each matrix's row register on each row in turn.
func (k *kernel) eachRow(body func()) {
	k.repeat("row", k.integer(loadInt, k.matrices[0].rows()), func() {
		body()
		for _, m := range k.matrices {
			k.emit(addFloats, m.row, m.row, k.integer(loadInt, m.stride()))
		}
	})
}

// sweep runs body along a row: on several vectors at a time while there is room,
// then on single ones, and last on the masked tail.
func (k *kernel) sweep(width int, body func([]cursor)) {
	column := k.integer(loadInt, immediate(0))
	for _, n := range slices.Compact([]int{width, 1}) {
		end, done := k.integer(loadInt, k.matrices[0].cols()), k.newLabel("done")
		k.emit(subInt, end, immediate(n*k.lanes-1))
		k.emit(jumpUnlessLess, column, end, done)
		k.loop("vector", func(again literal) {
			var cursors []cursor
			for i := range n {
				cursors = append(cursors, cursor{k.function, column, i, false})
			}
			body(cursors)
			k.emit(addInt, column, immediate(n*k.lanes))
			k.emit(jumpIfLess, column, end, again)
		})
		k.mark(done)
	}
	left := k.integer(loadInt, k.matrices[0].cols())
	k.emit(subInt, left, column)
	k.unlessZero(left, func() { body([]cursor{{k.function, column, 0, true}}) })
}

// eachVector runs body on each vector of a row, with copies of it interleaved.
func (k *kernel) eachVector(copies int, body func(cursor)) {
	k.sweep(copies, func(cursors []cursor) { k.interleave(len(cursors), func(i int) { body(cursors[i]) }) })
}

// chains is how many copies of a formula that holds the given number of vectors fit the registers.
func (k *kernel) chains(holds int) int { return min(4, (k.vectors-3)/holds) }

// A cursor is one vector's worth of columns.
type cursor struct {
	*function
	column *register
	ahead  int // vectors past column
	tail   bool
}

func (c cursor) of(m *matrix) memory {
	return memory{base: m.row, index: c.column, scale: 4, offset: 4 * c.lanes * c.ahead}
}

func (c cursor) get(m *matrix) *register    { return c.loadPart(c.of(m), c.tail) }
func (c cursor) set(m *matrix, v *register) { c.storePart(c.of(m), v, c.tail) }

// padded replaces the lanes past the row's end with a neutral value.
func (c cursor) padded(v *register, neutral float32) *register {
	if !c.tail {
		return v
	}
	return c.vector(keepTail, v, c.constant(neutral))
}

func (f *function) loadPart(from memory, tail bool) *register {
	if tail {
		return f.vector(loadTail, from)
	}
	return f.vector(load, from)
}

func (f *function) storePart(to memory, v *register, tail bool) {
	if tail {
		f.emit(storeTail, to, v)
	} else {
		f.emit(store, to, v)
	}
}
