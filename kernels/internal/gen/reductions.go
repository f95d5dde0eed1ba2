package main

// rowSum adds term over a row, and leaves the total in every lane.
func (k *kernel) rowSum(term func(cursor) *register) *register {
	sum := k.vector(zero)
	k.eachVector(func(c cursor) { k.emit(add, sum, sum, c.padded(term(c), 0)) })
	return k.across(add, sum)
}

func reductions(f *file) {
	f.kernel("sumRows", "x sums", "", func(k *kernel, m []*matrix) {
		k.eachRow(func() {
			k.emit(storeFirst, at(m[1].row, 0), k.rowSum(func(c cursor) *register { return c.get(m[0]) }))
		})
	})
	f.kernel("dotRows", "a b dots", "", func(k *kernel, m []*matrix) {
		k.eachRow(func() {
			dot := k.rowSum(func(c cursor) *register { return k.mul(c.get(m[0]), c.get(m[1])) })
			k.emit(storeFirst, at(m[2].row, 0), dot)
		})
	})
	f.kernel("softmaxRows", "dst x stats", "", softmaxRows)
	f.kernel("softmaxColumns", "x", "scale", softmaxColumns)
	f.kernel("softmaxColumnsGrad", "grad p", "scale", softmaxColumnsGrad)
}

func softmaxRows(k *kernel, m []*matrix) {
	dst, x, stats := m[0], m[1], m[2]
	k.eachRow(func() {
		peaks := k.constant(negativeInfinity)
		k.eachVector(func(c cursor) { k.emit(maximum, peaks, peaks, c.padded(c.get(x), negativeInfinity)) })
		peak := k.across(maximum, peaks)
		sum := k.rowSum(func(c cursor) *register {
			e := k.exp(k.sub(c.get(x), peak))
			c.set(dst, e)
			return e
		})
		share := k.div(k.constant(1), sum)
		k.eachVector(func(c cursor) { c.set(dst, k.mul(c.get(dst), share)) })
		k.emit(storeFirst, at(stats.row, 0), peak)
		k.emit(storeFirst, at(stats.row, 4), sum)
	})
}

// down runs body on each row at one cursor's columns.
func (k *kernel) down(body func()) {
	for _, m := range k.matrices {
		k.emit(loadInt, m.row, m.data())
	}
	k.eachRow(body)
}

func softmaxColumns(k *kernel, m []*matrix) {
	x, scale := m[0], k.scalar("scale")
	k.eachVector(func(c cursor) {
		peak, sum := k.constant(negativeInfinity), k.vector(zero)
		k.down(func() { k.emit(maximum, peak, peak, c.get(x)) })
		k.down(func() {
			e := k.exp(k.mul(k.sub(c.get(x), peak), scale))
			c.set(x, e)
			k.emit(add, sum, sum, e)
		})
		share := k.div(k.constant(1), sum)
		k.down(func() { c.set(x, k.mul(c.get(x), share)) })
	})
}

func softmaxColumnsGrad(k *kernel, m []*matrix) {
	grad, p, scale := m[0], m[1], k.scalar("scale")
	k.eachVector(func(c cursor) {
		expected := k.vector(zero)
		k.down(func() { k.addProduct(expected, c.get(grad), c.get(p)) })
		k.down(func() { c.set(grad, k.mul(k.sub(c.get(grad), expected), k.mul(c.get(p), scale))) })
	})
}
