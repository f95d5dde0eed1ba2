package kernels

// An Epilogue finishes a product while it is still in the cache:
//
//	result = Activation(product + Bias + Addend)
//
// Any slice may be nil. Addend and Slope are laid out like the result.
type Epilogue struct {
	Bias       []float32 // one for each column, or channel
	Addend     []float32 // may be the result itself, to accumulate
	Activation Unary
	Slope      []float32 // for GELU only: receives its slope, so that its gradient is one multiplication
}

func (e Epilogue) check(op string, result Matrix) {
	require(op, result.Rows, result.Cols, result)
	if e.Slope != nil && e.Activation != GELU {
		panic("kernels." + op + ": only GELU saves its slope")
	}
	if e.Bias != nil {
		require(op, 1, result.Cols, vector(e.Bias))
	}
	for _, data := range [...][]float32{e.Addend, e.Slope} {
		if data != nil {
			require(op, result.Rows, result.Cols, result.over(data))
		}
	}
}

// at returns the epilogue of the part of the result that starts at a given element and column.
func (e Epilogue) at(element, col int) Epilogue {
	return Epilogue{from(e.Bias, col), from(e.Addend, element), e.Activation, from(e.Slope, element)}
}

// finishedProduct sets c = e(a·b).
func (s *scratch) finishedProduct(c Matrix, a gather, b panels, e Epilogue) {
	s.multiply(c.Data, s.multiples(c.Rows, c.Stride), a, b, e)
	if e.Activation != Identity && e.Activation != ReLU {
		e.activate(c, c)
	}
}

// finish sets c from a product that already includes the bias.
func (e Epilogue) finish(c, biased Matrix) {
	if e.Addend != nil {
		active.add(c, biased, c.over(e.Addend))
		biased = c
	}
	e.activate(c, biased)
}

func (e Epilogue) activate(c, sum Matrix) {
	if e.Slope != nil {
		active.geluAndSlope(c, c.over(e.Slope), sum)
	} else {
		e.Activation.apply(c, sum)
	}
}
