package cuda

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

// The kernels' tests reach only small quotients.
func TestDivisorsAreExactForAnyIndex(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := by(rapid.IntRange(1, maxElements).Draw(t, "divisor"))
		n := rapid.Uint32Max(math.MaxInt32).Draw(t, "n")
		for _, n := range []uint32{n, n / d.by * d.by, max(n/d.by*d.by, 1) - 1, math.MaxInt32} {
			if got := (uint32(uint64(n)*uint64(d.magic)>>32) + n) >> d.shift; got != n/d.by {
				t.Fatalf("%d / %d gave %d", n, d.by, got)
			}
		}
	})
}
