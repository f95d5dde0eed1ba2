package kernels

// What the tests of GEMM and Conv share.

const productTolerance = 2e-4

// operand is x as a product at the given precision sees it.
func operand(p Precision, x float32) float64 {
	if p == BF16 {
		x = fromBF16(toBF16(x))
	}
	return float64(x)
}

// epilogue returns a random one for c, and a check of what it should make of the raw product.
func (r *trial) epilogue(c Matrix) (Epilogue, func(what string, product func(i, j int) float64)) {
	var e Epilogue
	if r.coin() {
		e.Activation = []Unary{Identity, ReLU, GELU}[r.IntN(3)]
		if r.coin() {
			e.Bias = r.vector(c.Cols)
		}
		if e.Activation == GELU && r.coin() {
			e.Slope = r.strided(c.Rows, c.Cols, c.Stride).Data
		}
	}
	e.Addend = [][]float32{nil, c.Data, r.strided(c.Rows, c.Cols, c.Stride).Data}[r.IntN(3)]
	addend := c.over(e.Addend).clone()
	return e, func(what string, product func(i, j int) float64) {
		want := Dense(make([]float32, c.Rows*c.Cols), c.Rows, c.Cols)
		for i := range c.Rows {
			for j := range c.Cols {
				want.Row(i)[j] = float32(product(i, j))
				if e.Bias != nil {
					want.Row(i)[j] += e.Bias[j]
				}
				if e.Addend != nil {
					want.Row(i)[j] += addend.Row(i)[j]
				}
			}
		}
		if e.Slope != nil {
			slope := want.clone()
			Fill(slope, 1)
			MapGrad(GELU, slope, slope, want)
			r.expect(what+"'s slope", c.over(e.Slope), productTolerance, slope.at)
		}
		Map(e.Activation, want, want)
		r.expect(what, c, productTolerance, want.at)
	}
}
