package kernels

import "math"

func plainPath() *path {
	p := &path{
		name: "go", lanes: 16, panel: plainPanel,

		copy:    eachFloat32(func(x float32) float32 { return x }),
		relu:    eachFloat32(func(x float32) float32 { return max(x, 0) }),
		sqrt:    eachFloat64(math.Sqrt),
		exp:     eachFloat64(math.Exp),
		tanh:    eachFloat64(math.Tanh),
		sigmoid: eachFloat64(func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }),
		gelu:    eachFloat64(func(x float64) float64 { return x * normalCDF(x) }),

		add:      eachPair(func(a, b float32) float32 { return a + b }),
		sub:      eachPair(func(a, b float32) float32 { return a - b }),
		mul:      eachPair(func(a, b float32) float32 { return a * b }),
		div:      eachPair(func(a, b float32) float32 { return a / b }),
		reluGrad: eachPair(plainReLUGrad),

		pack:        plainPacker(func(even, _ float32) float32 { return even }),
		packRounded: plainPacker(func(even, _ float32) float32 { return fromBF16(toBF16(even)) }),
		packPaired:  plainPacker(pair),

		geluAndSlope: plainGELUAndSlope, mulAdd: plainMulAdd, affine: plainAffine, adam: plainAdam,
		sumRows: plainSumRows, dotRows: plainDotRows,
		softmaxRows: plainSoftmaxRows, softmaxColumns: plainSoftmaxColumns, softmaxColumnsGrad: plainSoftmaxColumnsGrad,
		layerNorm: plainLayerNorm, layerNormGrad: plainLayerNormGrad,
		spread: plainSpread, transposeBlocks: plainTranspose, pairColumns: plainPairColumns,
	}
	installPlainTiles(p)
	return p
}

func eachFloat32(f func(float32) float32) func(dst, x Matrix) {
	return func(dst, x Matrix) {
		for i := range dst.Rows {
			out := dst.Row(i)
			for j, v := range x.Row(i) {
				out[j] = f(v)
			}
		}
	}
}

func eachFloat64(f func(float64) float64) func(dst, x Matrix) {
	return eachFloat32(func(x float32) float32 { return float32(f(float64(x))) })
}

func eachPair(f func(a, b float32) float32) func(dst, a, b Matrix) {
	return func(dst, a, b Matrix) {
		for i := range dst.Rows {
			out, left, right := dst.Row(i), a.Row(i), b.Row(i)
			for j := range out {
				out[j] = f(left[j], right[j])
			}
		}
	}
}

func normalCDF(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

func plainReLUGrad(dy, x float32) float32 {
	if x > 0 {
		return dy
	}
	return 0
}

// plainGELUAndSlope writes the slope last, in case dst and slope are the same.
func plainGELUAndSlope(dst, slope, x Matrix) {
	for i := range dst.Rows {
		for j, v := range x.Row(i) {
			x := float64(v)
			cdf, density := normalCDF(x), math.Exp(-x*x/2)/(math.Sqrt2*math.SqrtPi)
			dst.Row(i)[j], slope.Row(i)[j] = float32(x*cdf), float32(cdf+x*density)
		}
	}
}

func plainMulAdd(dst, a, b, c Matrix) {
	for i := range dst.Rows {
		out, left, right, addend := dst.Row(i), a.Row(i), b.Row(i), c.Row(i)
		for j := range out {
			out[j] = left[j]*right[j] + addend[j]
		}
	}
}

func plainAffine(dst, x Matrix, scale, shift float32) {
	eachFloat32(func(x float32) float32 { return x*scale + shift })(dst, x)
}

func plainAdam(weight, grad, mean, square Matrix, gradScale, beta1, beta2, rate, epsilon, keep float32) {
	// A mean that only decays would end among the slow denormal numbers.
	average := func(running, x, beta float32) float32 {
		if next := x + beta*(running-x); next > 1e-30 || next < -1e-30 {
			return next
		}
		return 0
	}
	for i := range weight.Rows {
		w, m, v := weight.Row(i), mean.Row(i), square.Row(i)
		for j, g := range grad.Row(i) {
			g *= gradScale
			m[j], v[j] = average(m[j], g, beta1), average(v[j], g*g, beta2)
			w[j] = w[j]*keep - rate*m[j]/(sqrt32(v[j])+epsilon)
		}
	}
}

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func exp32(x float32) float32  { return float32(math.Exp(float64(x))) }
