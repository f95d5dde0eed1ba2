package main

import "fmt"

// tiles defines the kernels that run a kernels.product: one for each shape of
// tile, where zero vectors stands for a single masked one.
func tiles(f *file, accumulate op) {
	table := "tiles"
	if accumulate == dotPairs {
		table = "pairTiles"
	}
	define := func(rows, vectors int) {
		name, field := fmt.Sprintf("tile%dx%d", rows, vectors), fmt.Sprintf("%s[%d][%d]", table, rows, vectors)
		f.define(name, field, "p *product, row, strips, col, panels, b int", 48, func(fn *function) {
			(&tile{function: fn, rows: rows, vectors: max(vectors, 1), masked: vectors == 0, accumulate: accumulate}).sweep()
		})
	}
	for _, rows := range []int{1, 2, 4, 6} {
		for vectors := range f.tileVectors + 1 {
			define(rows, vectors)
		}
	}
	define(1, 8)
}

// A tile is a block of C that stays in registers while a strip of A's rows
// meets a panel of B's columns.
type tile struct {
	*function
	rows, vectors int
	masked        bool
	accumulate    op
	product       *register
	sums          [][]*register // [rows][vectors]
}

// field names a field of the product; go_asm.h has the offsets.
func (t *tile) field(name string, offset int) memory {
	return memory{base: t.product, symbol: "product_" + name, offset: offset}
}

func (t *tile) get(name string) *register { return t.integer(loadInt, t.field(name, 0)) }

// element is the address of a slice's element.
func (t *tile) element(slice string, index operand) *register {
	start := t.get(slice)
	t.emit(addFloats, start, start, t.integer(loadInt, index))
	return start
}

// sweep covers strips × panels tiles in each item of the batch.
func (t *tile) sweep() {
	t.product = t.integer(loadInt, literal("p+0(FP)"))
	if t.masked {
		t.findConstants()
		t.chooseTail(t.get("cols"))
	}
	aItem, bItem, cItem := t.local("aItem", immediate(0)), t.local("bItem", literal("b+40(FP)")), t.local("cItem", immediate(0))
	t.repeatLocal("items", t.field("batch", 0), func() {
		row := t.local("strip", literal("row+8(FP)"))
		t.repeatLocal("stripsLeft", literal("strips+16(FP)"), func() {
			a := t.rowsOfA(aItem, row)
			col, panel := t.local("column", literal("col+24(FP)")), t.local("panel", bItem)
			t.repeatLocal("panelsLeft", literal("panels+32(FP)"), func() {
				t.multiply(a, panel)
				t.addBias(col)
				t.write(cItem, row, col)
				t.advance(col, immediate(t.vectors*t.lanes))
				for range max(1, t.vectors/t.tileVectors) {
					t.advance(panel, t.field("panelStride", 0))
				}
			})
			t.advance(row, immediate(t.rows))
		})
		t.advance(aItem, t.field("aStep", 0))
		t.advance(bItem, t.field("bStep", 0))
		t.advance(cItem, t.field("cStep", 0))
	})
}

func (t *tile) rowsOfA(item, row literal) (rows []*register) {
	a, offsets := t.element("a", item), t.element("aRows", row)
	for i := range t.rows {
		rows = append(rows, t.integer(addFloats, a, t.integer(loadInt32, at(offsets, 4*i))))
	}
	return rows
}

// multiply is the inner loop. A small tile has too few sums to keep the
// multipliers busy, so it keeps two sets of them, which take turns.
func (t *tile) multiply(a []*register, panel literal) {
	t.sums = t.zeros()
	var others [][]*register
	if count := t.rows * t.vectors; count < 8 && 2*count+t.vectors < t.target.vectors {
		others = t.zeros()
	}
	b, bStride, next := t.element("b", panel), t.get("bStride"), t.get("aCols")
	t.emit(toBytes, bStride)
	left, done := t.integer(loadInt, t.field("aCols", 8)), t.newLabel("done")
	t.repeat("depth", left, func() {
		if others != nil {
			t.step(others, a, b, bStride, next)
			t.emit(subInt, left, immediate(1))
			t.emit(jumpIfZero, left, done)
		}
		t.step(t.sums, a, b, bStride, next)
	})
	if others != nil {
		t.mark(done)
	}
	for i, row := range others {
		for j, sum := range row {
			t.emit(add, t.sums[i][j], t.sums[i][j], sum)
		}
	}
}

func (t *tile) zeros() [][]*register {
	sums := make([][]*register, t.rows)
	for i := range sums {
		for range t.vectors {
			sums[i] = append(sums[i], t.vector(zero))
		}
	}
	return sums
}

// step loads one row of the panel, and adds it to each row of sums, times one element of A.
func (t *tile) step(sums [][]*register, a []*register, b, bStride, next *register) {
	k := t.integer(loadInt32, at(next, 0))
	var panelRow []*register
	for line := 0; line < 4*t.lanes*t.vectors && t.rows > 2 && t.vectors > 1; line += 64 {
		t.emit(prefetch, memory{base: b, index: bStride, scale: 8, offset: line}) // eight steps ahead
	}
	for i, row := range sums {
		factor := t.vector(broadcast, memory{base: a[i], index: k, scale: 4})
		for j, sum := range row {
			if i == 0 {
				panelRow = append(panelRow, t.loadPart(at(b, 4*t.lanes*j), t.masked))
			}
			t.emit(t.accumulate, sum, factor, panelRow[j])
		}
	}
	t.emit(addInt, next, immediate(4))
	t.emit(addInt, b, bStride)
}

func (t *tile) addBias(col literal) {
	t.unlessZero(t.get("bias"), func() {
		bias := t.element("bias", col)
		for j := range t.vectors {
			v := t.loadPart(at(bias, 4*t.lanes*j), t.masked)
			for _, sums := range t.sums {
				t.emit(add, sums[j], sums[j], v)
			}
		}
	})
}

// write finishes one row before it reads the next one's addend, because the
// rows of a transposed convolution overlap.
func (t *tile) write(item, row, col literal) {
	corner := t.integer(loadInt, item)
	t.emit(addInt, corner, t.integer(loadInt, col))
	offsets, c, addend := t.element("cRows", row), t.get("c"), t.get("addend")
	floor := t.vector(broadcast, t.field("floor", 0))
	for i, sums := range t.sums {
		index := t.integer(loadInt32, at(offsets, 4*i))
		t.emit(addInt, index, corner)
		vector := func(base *register, j int) memory {
			return memory{base: base, index: index, scale: 4, offset: 4 * t.lanes * j}
		}
		t.unlessZero(addend, func() {
			for j, sum := range sums {
				t.emit(add, sum, sum, t.loadPart(vector(addend, j), t.masked))
			}
		})
		for j, sum := range sums {
			t.emit(maximum, sum, floor, sum)
			t.storePart(vector(c, j), sum, t.masked)
		}
	}
}
