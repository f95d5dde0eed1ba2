package main

func layout(f *file) {
	f.kernel("transposeBlocks", "x dst", transposeBlocks)
	f.packer("pack", func(c cursor, even, _ *matrix) *register { return c.get(even) })
	f.packer("packRounded", func(c cursor, even, _ *matrix) *register { return c.rounded(c.get(even)) })
	f.kernel("spread", "dst column", func(k *kernel, m []*matrix) {
		k.eachRow(func() {
			value := k.vector(broadcast, at(m[1].row, 0))
			k.eachVector(1, func(c cursor) { c.set(m[0], value) })
		})
	})
}

// packer defines a kernel that converts rows and deals them out into panels.
func (f *file) packer(name string, convert func(c cursor, even, odd *matrix) *register) {
	f.kernel(name, "even odd dst;; panelStride", func(k *kernel, m []*matrix) {
		gap := k.integer(loadInt, k.scalars["panelStride"])
		k.emit(subInt, gap, immediate(k.tileVectors*k.lanes))
		k.eachRow(func() {
			panel := &matrix{row: k.integer(loadInt, m[2].row)}
			k.sweep(k.tileVectors, func(cursors []cursor) {
				for _, c := range cursors {
					c.set(panel, convert(c, m[0], m[1]))
				}
				if len(cursors) == k.tileVectors {
					k.emit(addFloats, panel.row, panel.row, gap)
				}
			})
		})
	})
}

// transposeBlocks takes four rows at a time. Two rounds of zips transpose each
// group of four lanes, and each group is then four elements of a row of dst.
func transposeBlocks(k *kernel, m []*matrix) {
	x, dst := m[0], m[1]
	xStride, dstStride := k.integer(loadInt, x.stride()), k.integer(loadInt, dst.stride())
	left := k.integer(loadInt, x.rows())
	k.loop("rows", func(again literal) {
		var rows [4]*register
		for i := range rows {
			rows[i] = k.integer(loadInt, x.row)
			k.emit(addFloats, x.row, x.row, xStride)
		}
		to, column := k.integer(loadInt, dst.row), k.integer(loadInt, immediate(0))
		k.loop("block", func(again literal) {
			var v [4]*register
			for i, row := range rows {
				v[i] = k.vector(load, memory{base: row, index: column, scale: 4})
			}
			for range 2 {
				v = [4]*register{k.vector(zipLow, v[0], v[2]), k.vector(zipHigh, v[0], v[2]),
					k.vector(zipLow, v[1], v[3]), k.vector(zipHigh, v[1], v[3])}
			}
			for j := range k.lanes {
				k.emit(storeQuarter, at(to, 0), v[j%4], immediate(j/4))
				k.emit(addFloats, to, to, dstStride)
			}
			k.emit(addInt, column, immediate(k.lanes))
			k.emit(jumpIfLess, column, k.integer(loadInt, x.cols()), again)
		})
		k.emit(addInt, dst.row, immediate(4*4))
		k.emit(subInt, left, immediate(3))
		k.emit(countDown, left, again)
	})
}
