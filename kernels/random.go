package kernels

// Bernoulli sets each element of dst to zero with the given chance, and
// otherwise to value. An element depends only on the seed and its index, so any
// number of threads, or any device, draws the same mask.
func Bernoulli(dst []float32, chance float64, value float32, seed uint64) {
	threshold, choices := uint64(chance*(1<<32)), [2]float32{value, 0}
	inRanges(len(dst), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			dst[i] = choices[(splitMix(seed, uint64(i))>>32-threshold)>>63]
		}
	})
}

// SkipAhead returns the seed whose mask is that of seed, from element n on.
func SkipAhead(seed uint64, n int) uint64 { return seed + uint64(n)*splitMixStride }

const splitMixStride = 0x9e3779b97f4a7c15

// splitMix is output i of the SplitMix64 generator, less a final shift that
// affects only the low bits.
func splitMix(seed, i uint64) uint64 {
	z := seed + (i+1)*splitMixStride
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	return (z ^ z>>27) * 0x94d049bb133111eb
}
