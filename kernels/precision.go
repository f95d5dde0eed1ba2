package kernels

// Precision is the form in which a product's operands are multiplied. Sums and
// results are always float32.
type Precision int

const (
	// FP32 multiplies the operands as they are.
	FP32 Precision = iota
	// BF16 first rounds them to bfloat16, which has 8 significant bits. The
	// avx512bf16 path then does two multiplications in the time of one; other
	// paths give the same answer, up to the order of the sum, with no gain.
	BF16
)

func (p Precision) String() string { return [...]string{"fp32", "bf16"}[p] }

// A format is how operands are stored for the tile kernels.
type format int

const (
	unchanged format = iota
	rounded          // bfloat16 values, each in a float32
	paired           // two neighbours along the sum in each float32
)

// format picks the fastest one. canPair is false if the terms of the sum do
// not come in pairs.
func (p Precision) format(canPair bool) format {
	switch {
	case p == FP32:
		return unchanged
	case canPair && active.packPaired != nil:
		return paired
	}
	return rounded
}

func (f format) tiles() *tileSet {
	if f == paired {
		return &active.pairTiles
	}
	return &active.tiles
}

// terms is how many terms of the sum one float32 holds.
func (f format) terms() int {
	if f == paired {
		return 2
	}
	return 1
}

// alongRows converts a matrix whose rows are summed over.
func (f format) alongRows(s *scratch, m Matrix) Matrix {
	if f == unchanged {
		return m
	}
	dst := s.matrix(m.Rows, m.Cols/f.terms())
	if f == paired {
		active.pairColumns(m, dst)
	} else {
		f.downColumns(dst, rowPairs{m, m})
	}
	return dst
}

// A rowPairs is a matrix whose columns are summed over. In the paired format,
// each row of even shares its storage with that row of odd; otherwise the two
// are the same.
type rowPairs struct{ even, odd Matrix }

func (f format) pairsOf(m Matrix) rowPairs {
	if f != paired {
		return rowPairs{m, m}
	}
	even := Matrix{m.Data, m.Rows / 2, m.Cols, 2 * m.Stride}
	return rowPairs{even, even.over(m.Data[m.Stride:])}
}

// downColumns converts r into dst.
func (f format) downColumns(dst Matrix, r rowPairs) { f.packer()(r.even, r.odd, dst, active.panel) }

func (f format) packer() packer {
	return [...]packer{active.pack, active.packRounded, active.packPaired}[f]
}
