package tensor

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// A Shape is the length of each axis. A scalar has none.
type Shape []int

// Size is the number of elements.
func (s Shape) Size() int {
	size := 1
	for _, n := range s {
		size *= n
	}
	return size
}

// valid reports whether no length is negative, and sizes and strides fit an int.
func (s Shape) valid() bool {
	span := uint(1)
	for _, n := range s {
		var overflow uint
		if overflow, span = bits.Mul(span, uint(max(n, 1))); n < 0 || overflow != 0 || span > math.MaxInt {
			return false
		}
	}
	return true
}

// Equal reports whether two shapes are the same.
func (s Shape) Equal(other Shape) bool { return slices.Equal(s, other) }

// Axis resolves an axis that may count from the end: -1 is the last.
func (s Shape) Axis(axis int) int {
	if axis < -len(s) || axis >= len(s) {
		Misfit("Axis", fmt.Sprintf("there is no axis %d", axis), s)
	}
	return (axis + len(s)) % len(s)
}

// With returns a copy of s in which one axis has length n.
func (s Shape) With(axis, n int) Shape {
	changed := slices.Clone(s)
	changed[s.Axis(axis)] = n
	return changed
}

// ExpandsTo reports whether [Tensor.Expand] can take s to a larger shape.
func (s Shape) ExpandsTo(larger Shape) bool {
	return len(s) <= len(larger) && larger.valid() &&
		slices.EqualFunc(s, larger[len(larger)-len(s):], func(n, to int) bool { return n == 1 || n == to })
}

// Broadcast returns the shape to which both a and b expand, as in NumPy: axes
// are matched from the end, and one that is missing or of length 1 is repeated.
func Broadcast(op string, a, b Shape) Shape {
	long, short := a, b
	if len(long) < len(short) {
		long, short = b, a
	}
	result := slices.Clone(long)
	for i, n := range short {
		switch axis := len(long) - len(short) + i; {
		case result[axis] == 1:
			result[axis] = n
		case n != 1 && n != result[axis]:
			Misfit(op, "the shapes do not broadcast", a, b)
		}
	}
	return result
}

// A ShapeError is what an op panics with when its operands do not fit.
type ShapeError struct {
	Op, Rule string
	Shapes   []Shape
}

func (e *ShapeError) Error() string {
	var shapes []string
	for _, s := range e.Shapes {
		shapes = append(shapes, fmt.Sprint(s))
	}
	return fmt.Sprintf("%s on %s: %s", e.Op, strings.Join(shapes, " and "), e.Rule)
}

// Misfit panics with a [ShapeError].
func Misfit(op, rule string, shapes ...Shape) {
	e := &ShapeError{Op: op, Rule: rule}
	for _, s := range shapes {
		e.Shapes = append(e.Shapes, slices.Clone(s))
	}
	panic(e)
}
