package tensor

import (
	"fmt"

	"github.com/gestalt/gestalt/kernels"
)

// Sum implements [Backend]. It sums the last run of summed axes, and then any others.
func (c CPU) Sum(dst, x, weights *Tensor) {
	if x.Size() == 0 {
		c.Fill(dst, 0)
		return
	}
	operands := [2]*Tensor{x}
	if weights != nil {
		operands[1] = weights.Expand(x.shape...)
	}
	for i, t := range operands {
		if t != nil && !t.Contiguous() {
			copied, giveBack := compact(t)
			defer giveBack()
			operands[i] = copied
		}
	}
	axes := Walk(dst.Expand(x.shape...), operands[0])
	count, length, width := SummedRun(axes)
	result := dst
	if count*width > dst.Size() {
		partial, giveBack := temporary(Shape{count * width})
		defer giveBack()
		defer c.Sum(SumsLeft(dst, partial, axes))
		result = partial
	}

	sums, values, factors := output(result), input(operands[0]), input(operands[1])
	part := func(data []float32, start, rows, cols int) kernels.Matrix {
		if data == nil {
			return kernels.Matrix{}
		}
		return kernels.Dense(data[start:], rows, cols)
	}
	if width == 1 {
		kernels.SumRows(sums, part(values, 0, count, length), part(factors, 0, count, length))
		return
	}
	kernels.Parallel(count, func(i int) {
		start := i * length * width
		kernels.SumColumns(sums[i*width:][:width], part(values, start, length, width), part(factors, start, length, width))
	})
}

// ArgMax implements [Backend].
func (CPU) ArgMax(dst, x *Tensor) { kernels.ArgMaxRows(asInts(output(dst)), rows(input(x), x)) }

// Gather implements [Backend].
func (CPU) Gather(dst, table, indices *Tensor) {
	width := table.shape[1:].Size()
	kernels.Gather(kernels.Dense(output(dst), indices.Size(), width), kernels.Dense(input(table), table.Dim(0), width), asInts(input(indices)))
}

// ScatterAdd implements [Backend].
func (CPU) ScatterAdd(table, x, indices *Tensor) {
	width := table.shape[1:].Size()
	kernels.ScatterAdd(kernels.Dense(output(table), table.Dim(0), width), kernels.Dense(input(x), indices.Size(), width), asInts(input(indices)))
}

// Softmax implements [Backend].
func (CPU) Softmax(dst, logSums, x *Tensor) {
	kernels.Softmax(rows(output(dst), x), rows(input(x), x), output(logSums))
}

// CrossEntropy implements [Backend].
func (c CPU) CrossEntropy(losses, softmax, logits, labels *Tensor) {
	c.Softmax(softmax, losses, logits)
	out, x := output(losses), rows(input(logits), logits)
	for i, label := range asInts(input(labels)) {
		switch {
		case label < 0:
			out[i] = 0
		case int(label) < x.Cols:
			out[i] -= x.Row(i)[label]
		default:
			Misfit("CrossEntropy", fmt.Sprintf("there is no class %d", label), logits.shape, labels.shape)
		}
	}
}

// CrossEntropyGrad implements [Backend].
func (c CPU) CrossEntropyGrad(dLogits, dLosses, softmax, labels *Tensor) {
	c.Zip(Mul, dLogits, softmax, dLosses.Reshape(softmax.shape.With(-1, 1)...))
	dx, weights := rows(output(dLogits), dLogits), input(dLosses)
	for i, label := range asInts(input(labels)) {
		if label < 0 {
			clear(dx.Row(i))
		} else {
			dx.Row(i)[label] -= weights[i]
		}
	}
}

// LayerNorm implements [Backend].
func (CPU) LayerNorm(dst, stats, x, gain, bias *Tensor, epsilon float32) {
	norm := kernels.LayerNorm{X: rows(input(x), x), Gain: input(gain), Epsilon: epsilon, Stats: output(stats)}
	norm.Forward(rows(output(dst), x), input(bias))
}

// LayerNormGrad implements [Backend].
func (CPU) LayerNormGrad(dx, dParams, dy, x, gain, stats, addend *Tensor) {
	norm := kernels.LayerNorm{X: rows(input(x), x), Gain: input(gain), Stats: input(stats)}
	norm.Backward(rows(output(dx), x), rows(input(dy), x), rows(input(addend), x), output(dParams))
}
