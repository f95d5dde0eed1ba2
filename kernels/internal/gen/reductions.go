package main

import "math"

// fold combines term over a row, and leaves the result in every lane. It keeps
// several running results, so that none waits for the one before.
func (k *kernel) fold(combine op, neutral float32, copies int, term func(cursor) *register) *register {
	var running []*register
	for range copies {
		running = append(running, k.constant(neutral))
	}
	k.eachVector(copies, func(c cursor) { k.emit(combine, running[c.ahead], running[c.ahead], c.padded(term(c), neutral)) })
	for _, other := range running[1:] {
		k.emit(combine, running[0], running[0], other)
	}
	return k.across(combine, running[0])
}

func (k *kernel) rowSum(term func(cursor) *register) *register { return k.fold(add, 0, 2, term) }

func reductions(f *file) {
	f.kernel("sumRows", "x sums", func(k *kernel, m []*matrix) {
		k.eachRow(func() {
			k.emit(storeFirst, at(m[1].row, 0), k.rowSum(func(c cursor) *register { return c.get(m[0]) }))
		})
	})
	f.kernel("dotRows", "a b dots", func(k *kernel, m []*matrix) {
		k.eachRow(func() {
			dot := k.rowSum(func(c cursor) *register { return k.mul(c.get(m[0]), c.get(m[1])) })
			k.emit(storeFirst, at(m[2].row, 0), dot)
		})
	})
	f.kernel("softmaxRows", "dst x stats", softmaxRows)
	f.kernel("softmaxColumns", "x; scale", softmaxColumns)
	f.kernel("softmaxColumnsGrad", "grad p; scale", softmaxColumnsGrad)
}

func softmaxRows(k *kernel, m []*matrix) {
	dst, x, stats := m[0], m[1], m[2]
	k.eachRow(func() {
		peak := k.fold(maximum, negativeInfinity, 2, func(c cursor) *register { return c.get(x) })
		sum := k.rowSum(func(c cursor) *register {
			e := k.exp2(k.mul(k.sub(c.get(x), peak), k.constant(math.Log2E)))
			c.set(dst, e)
			return e
		})
		share := k.div(k.constant(1), sum)
		k.eachVector(1, func(c cursor) { c.set(dst, k.mul(c.get(dst), share)) })
		k.emit(storeFirst, at(stats.row, 0), peak)
		k.emit(storeFirst, at(stats.row, 4), sum)
	})
}

// eachColumnGroup runs body on groups of vectors that lie side by side, so that
// their chains overlap as it goes down the rows.
func (k *kernel) eachColumnGroup(width int, body func(group columnGroup)) {
	k.sweep(width, func(cursors []cursor) { body(columnGroup{k, cursors}) })
}

type columnGroup struct {
	*kernel
	cursors []cursor
}

// each returns a register for each vector of the group.
func (g columnGroup) each(initial func(i int) *register) (registers []*register) {
	for i := range g.cursors {
		registers = append(registers, initial(i))
	}
	return registers
}

// down runs body on each vector of the group in each row.
func (g columnGroup) down(body func(i int, c cursor)) {
	for _, m := range g.matrices {
		g.emit(loadInt, m.row, m.data())
	}
	g.eachRow(func() { g.interleave(len(g.cursors), func(i int) { body(i, g.cursors[i]) }) })
}

func softmaxColumns(k *kernel, m []*matrix) {
	x, scale := m[0], k.mul(k.scalar("scale"), k.constant(math.Log2E))
	k.eachColumnGroup(k.chains(6), func(g columnGroup) {
		peak := g.each(func(int) *register { return k.constant(negativeInfinity) })
		g.down(func(i int, c cursor) { k.emit(maximum, peak[i], peak[i], c.get(x)) })
		sum := g.each(func(int) *register { return k.vector(zero) })
		g.down(func(i int, c cursor) {
			e := k.exp2(k.mul(k.sub(c.get(x), peak[i]), scale))
			c.set(x, e)
			k.emit(add, sum[i], sum[i], e)
		})
		share := g.each(func(i int) *register { return k.div(k.constant(1), sum[i]) })
		g.down(func(i int, c cursor) { c.set(x, k.mul(c.get(x), share[i])) })
	})
}

func softmaxColumnsGrad(k *kernel, m []*matrix) {
	grad, p, scale := m[0], m[1], k.scalar("scale")
	k.eachColumnGroup(k.chains(6), func(g columnGroup) {
		expected := g.each(func(int) *register { return k.vector(zero) })
		g.down(func(i int, c cursor) { k.addProduct(expected[i], c.get(grad), c.get(p)) })
		g.down(func(i int, c cursor) { c.set(grad, k.mul(k.sub(c.get(grad), expected[i]), k.mul(c.get(p), scale))) })
	})
}
