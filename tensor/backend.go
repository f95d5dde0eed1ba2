package tensor

import "github.com/gestalt/gestalt/kernels"

// A Backend is a device: its memory, and the whole vocabulary of operations.
// It knows nothing of gradients' bookkeeping, and never allocates a result.
//
// Results come first, and are contiguous unless a method says otherwise. The
// caller has checked the shapes. Methods may be called from many goroutines, as
// long as no tensor is written while another call uses it.
type Backend interface {
	// Name describes the device and its settings.
	Name() string
	// Alloc returns room for n elements. A lasting buffer, such as a weight's, is
	// read far more often than it is written.
	Alloc(n int, lasting bool) Buffer
	// Write and Read copy the elements of any view, in row-major order. Int32
	// elements travel as their bits.
	Write(dst *Tensor, values []float32)
	Read(values []float32, x *Tensor)
	// Wait returns when all earlier work is done. Only a clock needs it: Read waits by itself.
	Wait()

	// The elementwise methods take any views, and broadcast their inputs to the
	// shape of dst, which may be one of the inputs but must not otherwise overlap them.
	Fill(dst *Tensor, value float32)
	Copy(dst, x *Tensor)
	Map(f Unary, dst, x *Tensor)
	MapGrad(f Unary, dx, dy, saved *Tensor) // see [kernels.MapGrad]
	Zip(f Binary, dst, a, b *Tensor)
	MulAdd(dst, a, b, c *Tensor)                 // a·b + c
	Affine(dst, x *Tensor, scale, shift float32) // x·scale + shift

	// Bernoulli draws the mask of [kernels.Bernoulli].
	Bernoulli(dst *Tensor, chance float64, value float32, seed uint64)

	// Sum undoes a broadcast: it adds up the axes of x along which dst would have
	// to be repeated to match it. If weights is not nil, it sums x·weights. The
	// inputs may be any views.
	Sum(dst, x, weights *Tensor)

	// The rest take contiguous inputs, unless they say otherwise.

	// ArgMax finds the first largest element along the last axis, passing over NaNs.
	ArgMax(dst, x *Tensor)
	// Gather picks rows of table [n, …] into dst [indices…, …]; ScatterAdd adds them back.
	Gather(dst, table, indices *Tensor)
	ScatterAdd(table, x, indices *Tensor)

	// MatMul multiplies [m, k] by [k, n], or a batch [b, m, k] by [b, k, n]. Either
	// input may be any view in which one of the last two axes has stride 1.
	MatMul(dst, a, b *Tensor, e Epilogue)
	// The convolutions are those of [kernels.Conv], with the same layouts.
	Conv(y, x, weights *Tensor, w Window, e Epilogue)
	ConvTransposed(x, y, weights *Tensor, w Window, e Epilogue)
	ConvWeightGrad(dWeights, x, dy *Tensor, w Window, addend *Tensor)

	Attention(dst *Tensor, a Attention)
	AttentionGrad(dq, dk, dv, dy *Tensor, a Attention)

	// Softmax works along the last axis, and also gives each row's log Σ exp.
	Softmax(dst, logSums, x *Tensor)
	// CrossEntropy gives each row's softmax and -log softmax[label]. A row with a
	// negative label has no loss and no gradient.
	CrossEntropy(losses, softmax, logits, labels *Tensor)
	CrossEntropyGrad(dLogits, dLosses, softmax, labels *Tensor)

	// LayerNorm works along the last axis, and saves two numbers a row in stats.
	LayerNorm(dst, stats, x, gain, bias *Tensor, epsilon float32)
	// LayerNormGrad sets dx to x's gradient plus addend, which may be dx or nil,
	// and dParams [2, width] to the gradients of the gain and the bias.
	LayerNormGrad(dx, dParams, dy, x, gain, stats, addend *Tensor)

	// Adam updates weight, and the running means of grad and of its square.
	Adam(weight, mean, square, grad *Tensor, step Adam)
}

// A Buffer is device memory, which only its backend can look into.
type Buffer interface {
	// Len is the number of four-byte elements.
	Len() int
}

// The vocabulary that backends share with package kernels.
type (
	Unary     = kernels.Unary
	Binary    = kernels.Binary
	Precision = kernels.Precision
	Adam      = kernels.Adam
)

// The elementwise functions, and the precisions of products.
const (
	Identity = kernels.Identity
	ReLU     = kernels.ReLU
	GELU     = kernels.GELU
	Sigmoid  = kernels.Sigmoid
	Tanh     = kernels.Tanh
	Exp      = kernels.Exp
	Log      = kernels.Log
	Sqrt     = kernels.Sqrt

	Add = kernels.Add
	Sub = kernels.Sub
	Mul = kernels.Mul
	Div = kernels.Div

	FP32 = kernels.FP32
	BF16 = kernels.BF16
)

// An Epilogue finishes a product: result = Activation(product + Bias + Addend).
// Its tensors are contiguous, and any may be nil.
type Epilogue struct {
	Bias       *Tensor // as long as the result's last axis
	Addend     *Tensor // shaped like the result, and may be the result
	Activation Unary
	Slope      *Tensor // for GELU only: receives its slope
}

// A Window says how a filter slides: its step, and the border of zeros.
type Window struct{ Stride, Pad int }

// Attention holds the operands of [kernels.Attention]. Each may be any view
// whose last axis has stride 1.
type Attention struct {
	Q      *Tensor // [batch, queries, width]
	K, V   *Tensor // [batch, keys, width]
	Mask   *Tensor // [batch, queries, keys], added to the scores; may be nil
	Heads  int
	Causal bool
}
