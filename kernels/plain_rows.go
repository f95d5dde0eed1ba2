package kernels

import "slices"

func sum(x []float32) (total float32) {
	for _, v := range x {
		total += v
	}
	return total
}

func plainSumRows(x, sums Matrix) {
	for i := range x.Rows {
		sums.Row(i)[0] = sum(x.Row(i))
	}
}

func plainDotRows(a, b, dots Matrix) {
	for i := range a.Rows {
		var dot float32
		for j, v := range a.Row(i) {
			dot += v * b.Row(i)[j]
		}
		dots.Row(i)[0] = dot
	}
}

// plainSoftmaxRows leaves each row's peak and Σ exp(x - peak) in stats.
// Subtracting the peak keeps exp from overflowing.
func plainSoftmaxRows(dst, x, stats Matrix) {
	for i := range x.Rows {
		out, peak := dst.Row(i), slices.Max(x.Row(i))
		for j, v := range x.Row(i) {
			out[j] = exp32(v - peak)
		}
		total := sum(out)
		for j := range out {
			out[j] /= total
		}
		stats.Row(i)[0], stats.Row(i)[1] = peak, total
	}
}

// plainSoftmaxColumns replaces each column x with softmax(scale·x).
func plainSoftmaxColumns(x Matrix, scale float32) {
	for j := range x.Cols {
		peak, total := negativeInfinity, float32(0)
		for i := range x.Rows {
			peak = max(peak, x.Row(i)[j])
		}
		for i := range x.Rows {
			x.Row(i)[j] = exp32((x.Row(i)[j] - peak) * scale)
			total += x.Row(i)[j]
		}
		for i := range x.Rows {
			x.Row(i)[j] /= total
		}
	}
}

// plainSoftmaxColumnsGrad turns the gradient of p = softmax(scale·x) into that of x.
func plainSoftmaxColumnsGrad(grad, p Matrix, scale float32) {
	for j := range p.Cols {
		var expected float32
		for i := range p.Rows {
			expected += grad.Row(i)[j] * p.Row(i)[j]
		}
		for i := range p.Rows {
			grad.Row(i)[j] = (grad.Row(i)[j] - expected) * p.Row(i)[j] * scale
		}
	}
}

// plainLayerNorm leaves each row's mean and 1/deviation in stats. share is 1/Cols.
func plainLayerNorm(dst, x, gain, bias, stats Matrix, share, epsilon float32) {
	for i := range x.Rows {
		mean, squares := sum(x.Row(i))*share, float32(0)
		for _, v := range x.Row(i) {
			squares += (v - mean) * (v - mean)
		}
		scale := 1 / sqrt32(squares*share+epsilon)
		for j, v := range x.Row(i) {
			dst.Row(i)[j] = (v-mean)*scale*gain.Row(i)[j] + bias.Row(i)[j]
		}
		stats.Row(i)[0], stats.Row(i)[1] = mean, scale
	}
}

// plainLayerNormGrad adds to dGain and dBias, and sets dx to addend plus x's
// gradient. Shifting or stretching a row changes nothing, so that gradient is
// what remains of dy·gain once its offset and its slope against x are removed.
func plainLayerNormGrad(dx, dy, x, addend, gain, dGain, dBias, stats Matrix, share float32) {
	for i := range x.Rows {
		mean, scale := stats.Row(i)[0], stats.Row(i)[1]
		var offset, slope float32
		for j, g := range dy.Row(i) {
			unit := (x.Row(i)[j] - mean) * scale
			dGain.Row(i)[j] += g * unit
			dBias.Row(i)[j] += g
			offset += g * gain.Row(i)[j] * share
			slope += g * gain.Row(i)[j] * unit * share
		}
		for j, g := range dy.Row(i) {
			unit := (x.Row(i)[j] - mean) * scale
			dx.Row(i)[j] = addend.Row(i)[j] + (g*gain.Row(i)[j]-offset-slope*unit)*scale
		}
	}
}

func plainSpread(dst, column Matrix) {
	for i := range dst.Rows {
		for j := range dst.Cols {
			dst.Row(i)[j] = column.Row(i)[0]
		}
	}
}

// plainTranspose takes any shape. Its assembly twins need a multiple of four
// rows and a whole number of vectors.
func plainTranspose(x, dst Matrix) {
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}
