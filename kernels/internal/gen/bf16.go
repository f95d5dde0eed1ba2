package main

// rounded is x rounded to the nearest bfloat16, ties to even.
func (f *function) rounded(x *register) *register {
	odd := f.vector(and, f.vector(shiftRight, x, immediate(16)), f.bits(1))
	sum := f.vector(addBits, f.vector(addBits, x, odd), f.bits(0x7fff))
	// The carry can turn a NaN into a number; this is zero unless x is NaN.
	nan := f.vector(minimum, f.vector(zero), f.vector(maximum, f.vector(zero), x))
	return f.vector(and, f.vector(or, sum, nan), f.bits(0xffff0000))
}

func rounding(f *file) {
	f.pointwise("round", "dst x", func(k *kernel, x []*register) *register { return k.rounded(x[0]) })
}

func pairing(f *file) {
	f.pointwise("pairRows", "dst even odd", func(k *kernel, x []*register) *register {
		return k.vector(or, k.vector(shiftRight, k.rounded(x[0]), immediate(16)), k.rounded(x[1]))
	})
	f.kernel("pairColumns", "x dst", "", func(k *kernel, m []*matrix) {
		k.eachElement(func(c cursor) {
			to, put := memory{base: m[1].row, index: c.column, scale: 2}, storeHalf
			if c.tail {
				put = storeHalfTail
			}
			k.emit(put, to, k.vector(narrow, c.get(m[0])))
		})
	})
}
