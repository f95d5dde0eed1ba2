// Package finite tells numbers from NaN and the infinities.
package finite

import "math"

// Is reports whether x is neither NaN nor infinite.
func Is[T float32 | float64](x T) bool { return math.Abs(float64(x)) <= math.MaxFloat64 }

// All reports whether every value is finite.
func All(values []float32) bool {
	for _, v := range values {
		if !Is(v) {
			return false
		}
	}
	return true
}
