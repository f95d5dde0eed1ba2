package kernels

import "math"

var negativeInfinity = float32(math.Inf(-1))

// A Unary is a function of one number.
type Unary int

// The unary functions. GELU is the exact form, x·Φ(x).
const (
	Identity Unary = iota
	ReLU
	GELU
	Sigmoid
	Tanh
	Exp
	Log
	Sqrt
)

func (f Unary) String() string {
	return [...]string{"Identity", "ReLU", "GELU", "Sigmoid", "Tanh", "Exp", "Log", "Sqrt"}[f]
}

// NeedsInput reports whether [MapGrad] reads the function's input, not its output.
func (f Unary) NeedsInput() bool { return f == GELU || f == Log }

var plainLog = eachFloat64(math.Log)

func (f Unary) apply(dst, x Matrix) {
	p := active
	[...]func(dst, x Matrix){p.copy, p.relu, p.gelu, p.sigmoid, p.tanh, p.exp, plainLog, p.sqrt}[f](dst, x)
}

// Map sets dst = f(x). Here and in the other elementwise kernels, dst may be
// one of the inputs but must not otherwise overlap them.
func Map(f Unary, dst, x Matrix) {
	inBlocks("Map", func(b block) { f.apply(b.of(dst), b.of(x)) }, dst, x)
}

// MapGrad sets dx = dy · f′(x). If f [Unary.NeedsInput], saved is x; otherwise it is f(x).
func MapGrad(f Unary, dx, dy, saved Matrix) {
	inBlocks("MapGrad", func(b block) { f.chain(b.of(dx), b.of(dy), b.of(saved)) }, dx, dy, saved)
}

func (f Unary) chain(dx, dy, saved Matrix) {
	p := active
	switch f {
	case Identity:
		p.copy(dx, dy)
	case ReLU:
		p.reluGrad(dx, dy, saved)
	case Exp: // y
		p.mul(dx, dy, saved)
	case Log: // 1/x
		p.div(dx, dy, saved)
	case Sqrt: // 1/2y
		p.div(dx, dy, saved)
		p.affine(dx, dx, 0.5, 0)
	default:
		s := borrow()
		defer s.giveBack()
		slope := s.matrix(dx.Rows, dx.Cols)
		switch f {
		case GELU:
			p.geluAndSlope(slope, slope, saved)
		case Sigmoid: // y - y²
			p.mul(slope, saved, saved)
			p.sub(slope, saved, slope)
		case Tanh: // 1 - y²
			p.mul(slope, saved, saved)
			p.affine(slope, slope, -1, 1)
		}
		p.mul(dx, dy, slope)
	}
}

// A Binary is a function of two numbers.
type Binary int

// The binary functions.
const (
	Add Binary = iota
	Sub
	Mul
	Div
)

func (f Binary) String() string { return [...]string{"Add", "Sub", "Mul", "Div"}[f] }

// Zip sets dst = f(a, b).
func Zip(f Binary, dst, a, b Matrix) {
	p := active
	routine := [...]func(dst, a, b Matrix){p.add, p.sub, p.mul, p.div}[f]
	inBlocks("Zip", func(part block) { routine(part.of(dst), part.of(a), part.of(b)) }, dst, a, b)
}

// MulAdd sets dst = a·b + c.
func MulAdd(dst, a, b, c Matrix) {
	inBlocks("MulAdd", func(part block) { active.mulAdd(part.of(dst), part.of(a), part.of(b), part.of(c)) }, dst, a, b, c)
}

// Affine sets dst = x·scale + shift.
func Affine(dst, x Matrix, scale, shift float32) {
	inBlocks("Affine", func(b block) { active.affine(b.of(dst), b.of(x), scale, shift) }, dst, x)
}

// Fill sets every element of dst to value.
func Fill(dst Matrix, value float32) {
	values := []float32{value}
	inBlocks("Fill", func(b block) { active.spread(b.of(dst), Repeat(values, b.of(dst).Rows)) }, dst)
}

// Spread sets every element of each row of dst to that row's one value in column.
func Spread(dst, column Matrix) {
	require("Spread", column.Rows, dst.Cols, dst)
	require("Spread", column.Rows, 1, column)
	inRowBlocks(dst, func(b block) { active.spread(b.of(dst), b.of(column)) })
}

// Transpose sets dst to the transpose of x. They must not overlap.
func Transpose(dst, x Matrix) {
	require("Transpose", x.Rows, x.Cols, x)
	require("Transpose", x.Cols, x.Rows, dst)
	if !x.empty() {
		inRanges(x.Rows, roundUp(rowsPerGrain(x), cacheLine), func(lo, hi int) {
			transpose(dst.colRange(lo, hi), x.rowRange(lo, hi))
		})
	}
}

func transpose(dst, x Matrix) {
	rows, cols := x.Rows&^3, x.Cols&-active.lanes
	if rows > 0 && cols > 0 {
		active.transposeBlocks(x.rowRange(0, rows).colRange(0, cols), dst)
	}
	if rows > 0 && cols < x.Cols {
		plainTranspose(x.rowRange(0, rows).colRange(cols, x.Cols), dst.rowRange(cols, x.Cols))
	}
	if rows < x.Rows {
		plainTranspose(x.rowRange(rows, x.Rows), dst.colRange(rows, x.Rows))
	}
}
