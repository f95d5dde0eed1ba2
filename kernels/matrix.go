package kernels

import "fmt"

// A Matrix is a row-major view of a slice: element (i, j) is Data[i*Stride+j].
// A Stride of zero repeats one row, which is how a bias is broadcast.
type Matrix struct {
	Data       []float32
	Rows, Cols int
	Stride     int
}

// Dense views data as rows × cols, with no gaps.
func Dense(data []float32, rows, cols int) Matrix { return Matrix{data, rows, cols, cols} }

// Repeat views row as a matrix in which every row is the same.
func Repeat(row []float32, rows int) Matrix { return Matrix{row, rows, len(row), 0} }

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

func vector(data []float32) Matrix { return Dense(data, 1, len(data)) }

func (m Matrix) rowRange(lo, hi int) Matrix {
	return Matrix{m.Data[lo*m.Stride:], hi - lo, m.Cols, m.Stride}
}

func (m Matrix) colRange(lo, hi int) Matrix { return Matrix{m.Data[lo:], m.Rows, hi - lo, m.Stride} }

// over views other data with m's layout.
func (m Matrix) over(data []float32) Matrix { return Matrix{data, m.Rows, m.Cols, m.Stride} }

func (m Matrix) empty() bool { return m.Rows == 0 || m.Cols == 0 }
func (m Matrix) dense() bool { return m.Stride == m.Cols || m.Rows == 1 }

// require panics unless each matrix is rows × cols and lies within its slice.
// Assembly checks no bounds, so every exported function starts here.
func require(op string, rows, cols int, matrices ...Matrix) {
	for _, m := range matrices {
		if m.Rows != rows || m.Cols != cols || rows < 0 || cols < 0 {
			panic(fmt.Sprintf("kernels.%s: got a %d×%d matrix, want %d×%d", op, m.Rows, m.Cols, rows, cols))
		}
		if !m.empty() && (m.Stride < 0 || (rows-1)*m.Stride+cols > len(m.Data)) {
			panic(fmt.Sprintf("kernels.%s: %d elements cannot hold %d×%d with stride %d", op, len(m.Data), rows, cols, m.Stride))
		}
	}
}

// A Stack is a batch of matrices, each Step elements after the one before.
type Stack struct {
	Matrix
	Step int
}

// At returns matrix i.
func (s Stack) At(i int) Matrix { return s.over(s.Data[i*s.Step:]) }

func requireStacks(op string, count, rows, cols int, stacks ...Stack) {
	for _, s := range stacks {
		require(op, rows, cols, s.Matrix, s.At(count-1))
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int { return ceilDiv(a, b) * b }
