package kernels

// An Epilogue finishes a product while it is still in the cache:
//
//	result = Activation(product + Bias + Addend)
//
// Any slice may be nil. Addend and Sum are laid out like the result.
type Epilogue struct {
	Bias       []float32 // one for each column, or channel
	Addend     []float32 // may be the result itself, to accumulate
	Activation Unary
	Sum        []float32 // receives the activation's input, which GELU's gradient needs
}

func (e Epilogue) check(op string, result Matrix) {
	require(op, result.Rows, result.Cols, result)
	if e.Bias != nil {
		require(op, 1, result.Cols, vector(e.Bias))
	}
	for _, data := range [...][]float32{e.Addend, e.Sum} {
		if data != nil {
			require(op, result.Rows, result.Cols, result.over(data))
		}
	}
}

// at returns the epilogue of the part of the result that starts at a given element and column.
func (e Epilogue) at(element, col int) Epilogue {
	return Epilogue{from(e.Bias, col), from(e.Addend, element), e.Activation, from(e.Sum, element)}
}

// finishedProduct sets c = e(a·b).
func (s *scratch) finishedProduct(c Matrix, a gather, b panels, e Epilogue) {
	cRows := s.multiples(c.Rows, c.Stride)
	if e.Sum == nil && (e.Activation == Identity || e.Activation == ReLU) {
		s.multiply(c.Data, cRows, a, b, e)
		return
	}
	sum := e.sum(c)
	s.multiply(sum.Data, cRows, a, b, Epilogue{Bias: e.Bias, Addend: e.Addend})
	e.Activation.apply(c, sum)
}

// finish sets c from a product that already includes the bias.
func (e Epilogue) finish(c, biased Matrix) {
	if e.Addend != nil {
		active.add(e.sum(c), biased, c.over(e.Addend))
		biased = e.sum(c)
	} else if e.Sum != nil {
		active.copy(e.sum(c), biased)
	}
	e.Activation.apply(c, biased)
}

// sum is where the input of the activation goes.
func (e Epilogue) sum(c Matrix) Matrix {
	if e.Sum != nil {
		return c.over(e.Sum)
	}
	return c
}
