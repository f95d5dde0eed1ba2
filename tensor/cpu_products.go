package tensor

import "github.com/gestalt/gestalt/kernels"

func (e Epilogue) onCPU() kernels.Epilogue {
	return kernels.Epilogue{Bias: input(e.Bias), Addend: input(e.Addend), Activation: e.Activation, Slope: output(e.Slope)}
}

// stack views a tensor of rank 2 or 3 as matrices, or a nil one as none.
func stack(t *Tensor) kernels.Stack {
	if t == nil {
		return kernels.Stack{}
	}
	if !t.UnitStride(-1) {
		Misfit("CPU", "the last axis is strided", t.shape)
	}
	s := kernels.Stack{Matrix: kernels.Matrix{Data: bufferOf(t).data[t.offset:], Rows: t.Dim(-2), Cols: t.Dim(-1), Stride: t.strides[t.Rank()-2]}}
	if t.Rank() == 3 && t.Size() > 0 {
		s.Step = t.strides[0]
	}
	return s
}

func outputStack(t *Tensor) kernels.Stack {
	willChange(t)
	return stack(t)
}

func operand(t *Tensor) (s kernels.Stack, transposed bool) {
	if t.UnitStride(-1) {
		return stack(t), false
	}
	return stack(t.T()), true
}

// MatMul implements [Backend].
func (c CPU) MatMul(dst, a, b *Tensor, e Epilogue) {
	result := outputStack(dst)
	left, transA := operand(a)
	right, transB := operand(b)
	g := kernels.GEMM{C: result.Matrix, A: left.Matrix, B: right.Matrix, TransA: transA, TransB: transB, Epilogue: e.onCPU(), Precision: c.Precision, OneCore: c.OneCore}
	if dst.Rank() == 3 {
		g.RunBatch(dst.Dim(0), result.Step, left.Step, right.Step)
		return
	}
	g.Cache = bufferOf(b).cache
	g.Run()
}

func (c CPU) conv(x, weights *Tensor, w Window) kernels.Conv {
	return kernels.Conv{
		Batch: x.Dim(0), Height: x.Dim(1), Width: x.Dim(2), In: x.Dim(3), Out: weights.Dim(3),
		Size: weights.Dim(0), Stride: w.Stride, Pad: w.Pad, Precision: c.Precision, OneCore: c.OneCore,
	}
}

// Conv implements [Backend].
func (c CPU) Conv(y, x, weights *Tensor, w Window, e Epilogue) {
	c.conv(x, weights, w).Forward(output(y), input(x), input(weights), e.onCPU(), bufferOf(weights).cache)
}

// ConvTransposed implements [Backend].
func (c CPU) ConvTransposed(x, y, weights *Tensor, w Window, e Epilogue) {
	c.conv(x, weights, w).Transposed(output(x), input(y), input(weights), e.onCPU(), bufferOf(weights).cache)
}

// ConvWeightGrad implements [Backend].
func (c CPU) ConvWeightGrad(dWeights, x, dy *Tensor, w Window, addend *Tensor) {
	c.conv(x, dWeights, w).WeightGrad(output(dWeights), input(x), input(dy), input(addend))
}

func (a Attention) onCPU() kernels.Attention {
	return kernels.Attention{Batch: a.Q.Dim(0), Heads: a.Heads, Q: stack(a.Q), K: stack(a.K), V: stack(a.V), Mask: stack(a.Mask), Causal: a.Causal}
}

// Attention implements [Backend].
func (CPU) Attention(dst *Tensor, a Attention) { a.onCPU().Forward(outputStack(dst)) }

// AttentionGrad implements [Backend].
func (CPU) AttentionGrad(dq, dk, dv, dy *Tensor, a Attention) {
	a.onCPU().Backward(outputStack(dq), outputStack(dk), outputStack(dv), stack(dy))
}
