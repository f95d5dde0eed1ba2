package main

// pointwise defines dst = formula(inputs), element by element.
func (f *file) pointwise(name, matrices string, formula func(k *kernel, x []*register) *register) {
	f.kernel(name, matrices, func(k *kernel, m []*matrix) {
		k.eachElement(func(c cursor) {
			var inputs []*register
			for _, input := range m[1:] {
				inputs = append(inputs, c.get(input))
			}
			c.set(m[0], formula(k, inputs))
		})
	})
}

func (k *kernel) eachElement(body func(cursor)) { k.eachRow(func() { k.eachVector(2, body) }) }

func (k *kernel) eachLongFormula(body func(cursor)) {
	k.eachRow(func() { k.eachVector(k.chains(6), body) })
}

func elementwise(f *file) {
	unary := func(name string, formula func(k *kernel, x *register) *register) {
		f.pointwise(name, "dst x", func(k *kernel, x []*register) *register { return formula(k, x[0]) })
	}
	unary("copy", func(_ *kernel, x *register) *register { return x })
	unary("sqrt", func(k *kernel, x *register) *register { return k.vector(squareRoot, x) })
	unary("exp", func(k *kernel, x *register) *register { return k.exp(x, 1) })
	unary("sigmoid", func(k *kernel, x *register) *register { return k.logistic(x, 1) })
	unary("tanh", func(k *kernel, x *register) *register {
		half := k.logistic(x, 2)
		return k.addProduct(k.constant(-1), half, k.constant(2))
	})
	unary("relu", func(k *kernel, x *register) *register { return k.vector(maximum, k.vector(zero), x) })
	f.kernel("gelu", "dst x", func(k *kernel, m []*matrix) {
		k.eachLongFormula(func(c cursor) {
			y, _ := k.gelu(c.get(m[1]))
			c.set(m[0], y)
		})
	})
	f.kernel("geluAndSlope", "dst slope x", func(k *kernel, m []*matrix) {
		k.eachLongFormula(func(c cursor) {
			y, slope := k.gelu(c.get(m[2]))
			c.set(m[0], y)
			c.set(m[1], slope())
		})
	})

	binary := func(name string, o op) {
		f.pointwise(name, "dst a b", func(k *kernel, x []*register) *register { return k.vector(o, x[0], x[1]) })
	}
	binary("add", add)
	binary("sub", sub)
	binary("mul", mul)
	binary("div", div)

	f.pointwise("mulAdd", "dst a b c", func(k *kernel, x []*register) *register { return k.addProduct(x[2], x[0], x[1]) })
	f.pointwise("reluGrad", "dx dy x", func(k *kernel, x []*register) *register {
		return k.vector(whereLess, k.vector(zero), x[1], x[0])
	})

	f.kernel("affine", "dst x; scale shift", func(k *kernel, m []*matrix) {
		scale, shift := k.scalar("scale"), k.scalar("shift")
		k.eachElement(func(c cursor) { c.set(m[0], k.addProduct(k.vector(move, shift), c.get(m[1]), scale)) })
	})
	f.kernel("adam", "weight grad mean square; gradScale beta1 beta2 rate epsilon keep", adam)
}

func adam(k *kernel, m []*matrix) {
	weight, grad, mean, square := m[0], m[1], m[2], m[3]
	k.eachLongFormula(func(c cursor) {
		// average moves a running mean toward x, and flushes it to zero before
		// it decays into the slow denormal range.
		average := func(running *matrix, x *register, beta string) *register {
			gap := k.sub(c.get(running), x)
			next := k.addProduct(k.vector(move, x), gap, k.scalar(beta))
			next = k.vector(whereLess, k.constant(1e-30), k.vector(and, next, k.bits(1<<31-1)), next)
			c.set(running, next)
			return next
		}
		g := k.mul(c.get(grad), k.scalar("gradScale"))
		direction := average(mean, g, "beta1")
		spread := k.add(k.vector(squareRoot, average(square, k.mul(g, g), "beta2")), k.scalar("epsilon"))
		step := k.mul(k.div(direction, spread), k.scalar("rate"))
		c.set(weight, k.sub(k.mul(c.get(weight), k.scalar("keep")), step))
	})
}
