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

// exp writes x as n·ln 2 + r with |r| ≤ ½ ln 2, so that eˣ = 2ⁿ·eʳ. It is zero
// below -87.7 and infinite above 88.4.
func (f *function) exp(x *register) *register {
	x = f.vector(maximum, f.constant(-88), x)
	x = f.vector(minimum, f.constant(89), x)

	// Adding 1.5·2²³ rounds to an integer, left in the low bits. With 127 more,
	// those bits are the exponent field of 2ⁿ.
	const rounder = 1.5*(1<<23) + 127
	rounded := f.addProduct(f.constant(rounder), x, f.constant(math.Log2E))
	n := f.sub(rounded, f.constant(rounder))

	// ln 2 comes in two parts so that the first product is exact.
	const ln2High = 355.0 / 512
	r := f.addProduct(x, n, f.constant(-ln2High))
	r = f.addProduct(r, n, f.constant(ln2High-math.Ln2))

	taylor := f.polynomial(r, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1)
	return f.mul(taylor, f.vector(shiftLeft, rounded, immediate(23)))
}

// logistic is 1 / (1 + exp(-steepness·x)).
func (f *function) logistic(x *register, steepness float32) *register {
	e := f.exp(f.mul(x, f.constant(-steepness)))
	return f.div(f.constant(1), f.add(e, f.constant(1)))
}

// normal returns the standard normal distribution function and exp(-x²/2), by
// Abramowitz and Stegun's formula 26.2.17, whose error is below 7.5e-8.
func (f *function) normal(x *register) (cdf, bell *register) {
	const density = 1 / (math.Sqrt2 * math.SqrtPi)
	sign := f.vector(and, x, f.bits(1<<31))
	size := f.vector(xor, x, sign)
	t := f.div(f.constant(1), f.addProduct(f.constant(1), size, f.constant(0.2316419)))
	series := f.polynomial(t, -1.330274429*density, 1.821255978*density, -1.781477937*density,
		0.356563782*density, -0.319381530*density)
	bell = f.exp(f.mul(f.mul(x, f.constant(-0.5)), x))
	aboveHalf := f.addProduct(f.constant(0.5), f.mul(series, t), bell)
	return f.add(f.vector(xor, aboveHalf, sign), f.constant(0.5)), bell
}
