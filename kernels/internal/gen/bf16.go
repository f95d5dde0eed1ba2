package main

// rounded is x rounded to the nearest bfloat16, ties to even.
func (f *function) rounded(x *register) *register {
	odd := f.vector(and, f.vector(shiftRight, x, immediate(16)), f.bits(1))
	sum := f.vector(addBits, f.vector(addBits, x, odd), f.bits(0x7fff))
	// The carry can turn a NaN into a number; this is zero unless x is NaN.
	nan := f.vector(minimum, f.vector(zero), f.vector(maximum, f.vector(zero), x))
	return f.vector(and, f.vector(or, sum, nan), f.bits(0xffff0000))
}

func pairing(f *file) {
	f.packer("packPaired", func(c cursor, even, odd *matrix) *register {
		half := func(m *matrix) *register { return c.vector(widen, c.vector(narrow, c.get(m))) }
		return c.vector(or, half(even), c.vector(shiftLeft, half(odd), immediate(16)))
	})
	f.kernel("pairColumns", "x dst", func(k *kernel, m []*matrix) {
		k.eachElement(func(c cursor) {
			to, put := memory{base: m[1].row, index: c.column, scale: 2, offset: 2 * c.lanes * c.ahead}, storeHalf
			if c.tail {
				put = storeHalfTail
			}
			k.emit(put, to, k.vector(narrow, c.get(m[0])))
		})
	})
}
