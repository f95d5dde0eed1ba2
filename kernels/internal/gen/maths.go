package main

import (
	"math"
	"slices"
)

var negativeInfinity = float32(math.Inf(-1))

func (f *function) findConstants() { f.table = f.integer(loadInt, literal("$constants<>(SB)")) }

// bits loads a constant afresh, which costs less than holding a register.
func (f *function) bits(pattern uint32) *register {
	if !slices.Contains(f.constants, pattern) {
		f.constants = append(f.constants, pattern)
	}
	return f.vector(load, at(f.table, (2+slices.Index(f.constants, pattern))*4*f.lanes))
}

func (f *function) constant(x float32) *register { return f.bits(math.Float32bits(x)) }

func (f *function) add(a, b *register) *register { return f.vector(add, a, b) }
func (f *function) sub(a, b *register) *register { return f.vector(sub, a, b) }
func (f *function) mul(a, b *register) *register { return f.vector(mul, a, b) }
func (f *function) div(a, b *register) *register { return f.vector(div, a, b) }

// addProduct adds a*b to sum, in place.
func (f *function) addProduct(sum, a, b *register) *register {
	f.emit(multiplyAdd, sum, a, b)
	return sum
}

// across combines all the lanes of v, and leaves the result in every lane.
func (f *function) across(combine op, v *register) *register {
	for _, swap := range f.swaps {
		swapped := &register{vector: true}
		f.spell(swap, swapped, v)
		v = f.vector(combine, v, swapped)
	}
	return v
}

// polynomial evaluates by Horner's rule; the highest power comes first.
func (f *function) polynomial(x *register, coefficients ...float32) *register {
	sum := f.constant(coefficients[0])
	for _, c := range coefficients[1:] {
		sum = f.addProduct(f.constant(c), sum, x)
	}
	return sum
}

// Adding 1.5·2²³ rounds to an integer n, left in the low bits. With 127 more,
// those bits are the exponent field of 2ⁿ.
const rounder = 1.5*(1<<23) + 127

// exp2 writes x as n + r with |r| ≤ ½, so that 2ˣ = 2ⁿ·2ʳ. It is zero below
// -126.5, and x must be below 128.5.
func (f *function) exp2(x *register) *register {
	x = f.vector(maximum, f.constant(-127), x)
	rounded := f.add(x, f.constant(rounder))
	r := f.sub(x, f.sub(rounded, f.constant(rounder)))
	// A minimax fit to 2ʳ, with a relative error below 1e-7.
	fit := f.polynomial(r, 0.00132647273, 0.00967151305, 0.0555073375, 0.240222421, 0.693146978, 1)
	return f.mul(fit, f.vector(shiftLeft, rounded, immediate(23)))
}

// exp returns exp(factor·x), which is infinite above 88.4. Rounding the power
// costs as much accuracy as rounding x did.
func (f *function) exp(x *register, factor float32) *register {
	return f.exp2(f.vector(minimum, f.constant(128), f.mul(x, f.constant(factor*math.Log2E))))
}

// logistic is 1 / (1 + exp(-steepness·x)).
func (f *function) logistic(x *register, steepness float32) *register {
	e := f.exp(x, -steepness)
	return f.div(f.constant(1), f.add(e, f.constant(1)))
}

// gelu returns x·Φ(x) and its slope. Φ is Abramowitz and Stegun's formula
// 26.2.17, whose error is below 7.5e-8.
func (f *function) gelu(x *register) (y *register, slope func() *register) {
	const density = 1 / (math.Sqrt2 * math.SqrtPi)
	bell := f.exp2(f.mul(f.mul(x, f.constant(-math.Log2E/2)), x)) // exp(-x²/2)
	t := f.div(f.constant(1), f.addProduct(f.constant(1), f.vector(and, x, f.bits(1<<31-1)), f.constant(0.2316419)))
	series := f.polynomial(t, -1.330274429*density, 1.821255978*density, -1.781477937*density,
		0.356563782*density, -0.319381530*density)
	aboveHalf := f.addProduct(f.constant(0.5), series, f.mul(t, bell))
	cdf := f.add(f.vector(xor, aboveHalf, f.vector(and, x, f.bits(1<<31))), f.constant(0.5))
	return f.mul(x, cdf), func() *register { return f.addProduct(cdf, bell, f.mul(x, f.constant(density))) }
}
