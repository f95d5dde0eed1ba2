package main

func norms(f *file) {
	f.kernel("layerNorm", "dst x gain bias stats; share epsilon", layerNorm)
	f.kernel("layerNormGrad", "dx dy x addend gain dGain dBias stats; share", layerNormGrad)
}

func layerNorm(k *kernel, m []*matrix) {
	dst, x, gain, bias, stats := m[0], m[1], m[2], m[3], m[4]
	share := k.scalar("share")
	k.eachRow(func() {
		mean := k.mul(k.rowSum(func(c cursor) *register { return c.get(x) }), share)
		squares := k.rowSum(func(c cursor) *register {
			centred := k.sub(c.get(x), mean)
			return k.mul(centred, centred)
		})
		scale := k.div(k.constant(1), k.vector(squareRoot, k.addProduct(k.scalar("epsilon"), squares, share)))
		k.eachVector(1, func(c cursor) {
			unit := k.mul(k.sub(c.get(x), mean), scale)
			c.set(dst, k.addProduct(c.get(bias), unit, c.get(gain)))
		})
		k.emit(storeFirst, at(stats.row, 0), mean)
		k.emit(storeFirst, at(stats.row, 4), scale)
	})
}

func layerNormGrad(k *kernel, m []*matrix) {
	dx, dy, x, addend, gain, dGain, dBias, stats := m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7]
	share := k.scalar("share")
	k.eachRow(func() {
		mean, scale := k.vector(broadcast, at(stats.row, 0)), k.vector(broadcast, at(stats.row, 4))
		unit := func(c cursor) *register { return k.mul(k.sub(c.get(x), mean), scale) }

		// Lanes past the row's end load as zero, so they add nothing to either sum.
		sum, dot := k.vector(zero), k.vector(zero)
		k.eachVector(1, func(c cursor) {
			g, u := c.get(dy), unit(c)
			c.set(dGain, k.addProduct(c.get(dGain), g, u))
			c.set(dBias, k.add(c.get(dBias), g))
			g = k.mul(g, c.get(gain))
			k.emit(add, sum, sum, g)
			k.addProduct(dot, g, u)
		})
		offset, slope := k.mul(k.across(add, sum), share), k.mul(k.across(add, dot), share)
		k.eachVector(1, func(c cursor) {
			explained := k.addProduct(k.vector(move, offset), unit(c), slope)
			rest := k.sub(k.mul(c.get(dy), c.get(gain)), explained)
			c.set(dx, k.addProduct(c.get(addend), rest, scale))
		})
	})
}
