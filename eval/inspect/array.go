package inspect

import (
	"io"
	"math"
	"reflect"
	"slices"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/gestalt/gestalt/internal/finite"
	"github.com/gestalt/gestalt/tensor"
)

// An Array is a copy of a tensor, in row-major order.
type Array struct {
	Shape  tensor.Shape
	Values []float32

	kind arrayKind
}

// An arrayKind says what four axes mean, for drawing.
type arrayKind int

const (
	rowsLast     arrayKind = iota // […, rows, columns]
	imageOrRows                   // [batch, side, side, channels], if the shape allows
	filterOrRows                  // [size, size, in, out], if the shape allows
)

func copyOf(t *tensor.Tensor, kind arrayKind) Array {
	return Array{append(tensor.Shape{}, t.Shape()...), t.Floats(), kind}
}

// Statistics sum up the finite values of an array.
type Statistics struct {
	Mean      float64 `json:"mean"`
	Std       float64 `json:"std"`
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
	Zeros     float64 `json:"zeros"`      // their share; near 1 in a layer that has died
	NotFinite int     `json:"not_finite"` // how many were left out as NaN or infinite
}

func (a Array) finiteValues() []float32 {
	return slices.DeleteFunc(slices.Clone(a.Values), func(v float32) bool { return !finite.Is(v) })
}

// Statistics measures the array. Std divides by n, as NumPy's does.
func (a Array) Statistics() Statistics {
	values := a.finiteValues()
	s, n := Statistics{NotFinite: len(a.Values) - len(values)}, float64(len(values))
	if n == 0 {
		return s
	}
	var sum, zeros, squares float64
	for _, v := range values {
		sum += float64(v)
		if v == 0 {
			zeros++
		}
	}
	s.Mean, s.Zeros, s.Min, s.Max = sum/n, zeros/n, float64(slices.Min(values)), float64(slices.Max(values))
	for _, v := range values {
		squares += (float64(v) - s.Mean) * (float64(v) - s.Mean)
	}
	s.Std = math.Sqrt(squares / n)
	return s
}

// WriteNPY writes the array as a file that numpy.load reads.
func (a Array) WriteNPY(w io.Writer) error {
	// The library takes a shape only from the nesting of Go arrays.
	nested := reflect.TypeFor[float32]()
	for _, n := range slices.Backward(a.Shape) {
		nested = reflect.ArrayOf(n, nested)
	}
	values := reflect.ValueOf(a.Values[:a.Shape.Size()])
	return npy.Write(w, reflect.NewAt(nested, values.UnsafePointer()).Elem().Interface())
}
