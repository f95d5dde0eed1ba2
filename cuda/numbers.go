package cuda

import "math/bits"

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int { return ceilDiv(a, b) * b }

// log2 rounds up, and takes 0 as 1.
func log2(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

// A divisor lets a kernel divide with a multiplication and a shift.
type divisor struct{ by, magic, shift uint32 }

func by(n int) divisor {
	d, shift := uint64(max(n, 1)), log2(n)
	return divisor{uint32(n), uint32((1<<shift-d)<<32/d + 1), uint32(shift)}
}

// aligned reports, as 1 or 0, whether elements can move four at a time: whether
// the addresses, ORed together, and each count of elements allow it.
func aligned(addresses address, counts ...int) int32 {
	misfit := int(addresses % 16)
	for _, n := range counts {
		misfit |= n % 4
	}
	return flag(misfit == 0)
}

func flag(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
