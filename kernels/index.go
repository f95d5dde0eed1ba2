package kernels

import "fmt"

// Gather sets row i of dst to row indices[i] of table.
func Gather(dst, table Matrix, indices []int32) {
	requireIndices("Gather", dst, table, indices)
	inRowBlocks(dst, func(b block) {
		for i := b.lo; i < b.hi; i++ {
			copy(dst.Row(i), table.Row(int(indices[i])))
		}
	})
}

// ScatterAdd adds row i of x to row indices[i] of table: the gradient of [Gather].
func ScatterAdd(table, x Matrix, indices []int32) {
	requireIndices("ScatterAdd", x, table, indices)
	if x.empty() {
		return
	}
	for i, index := range indices {
		row := vector(table.Row(int(index)))
		active.add(row, row, vector(x.Row(i)))
	}
}

func requireIndices(op string, rows, table Matrix, indices []int32) {
	require(op, len(indices), table.Cols, rows)
	require(op, table.Rows, table.Cols, table)
	for _, index := range indices {
		if index < 0 || int(index) >= table.Rows {
			panic(fmt.Sprintf("kernels.%s: index %d is outside a table of %d rows", op, index, table.Rows))
		}
	}
}
