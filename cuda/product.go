package cuda

import "github.com/gestalt/gestalt/tensor"

const (
	tileSide = 64
	// minPieceDepth is the fewest terms of a sum that are worth a block of their own.
	minPieceDepth = 4 * tileSide
)

type matrix struct {
	stack
	rows, columns, aligned int32
}

func (d *Device) matrix(t *tensor.Tensor) matrix {
	s := d.stack(t)
	return matrix{s, int32(t.Dim(-2)), int32(t.Dim(-1)), s.aligned(t.Dim(-1))}
}

type result struct {
	data, bias, addend, slope          address
	rows, columns, aligned, activation int32
	grid                               pixelGrid
}

type plan struct {
	down, across, pieces divisor
	depth, pieceDepth    int32
}

type productArgs[Left matrix | patches] struct {
	a      Left
	b      matrix
	result result
	plan   plan
}

type piecesArgs struct {
	sums          address
	result        result
	rows, columns divisor
	items, count  int32
}

// A product is what matrix products and convolutions have in common: dst holds
// items of rows × columns sums, each of depth terms.
type product struct {
	dst *tensor.Tensor
	tensor.Epilogue
	items, rows, columns, depth int
	grid                        pixelGrid // places the sums, unless they lie in order
}

// multiply has a kernel, whose blocks compute squares of the given side, do p.
func (d *Device) multiply(p product, side int, kernel func(blocks int, r result, p plan, written ...*tensor.Tensor)) {
	r := result{d.at(p.dst), d.at(p.Bias), d.at(p.Addend), d.at(p.Slope), int32(p.rows), int32(p.columns), 0, int32(p.Activation), p.grid}
	r.aligned = aligned(r.data|r.bias|r.addend|r.slope, p.dst.Dim(-1))

	// Few tiles would leave the GPU idle, so their sums are cut into pieces.
	down, across := ceilDiv(p.rows, side), ceilDiv(p.columns, side)
	tiles := p.items * down * across
	pieces := max(1, min(2*d.info.Processors/tiles, p.depth/minPieceDepth))
	pieceDepth := roundUp(ceilDiv(max(p.depth, 1), pieces), tileSide)
	pieces = ceilDiv(max(p.depth, 1), pieceDepth)
	cut := plan{by(down), by(across), by(pieces), int32(p.depth), int32(pieceDepth)}
	if pieces == 1 {
		kernel(tiles, r, cut, p.dst, p.Slope)
	} else {
		partial := d.temporary(p.items, pieces, p.rows, p.columns)
		sums := d.at(partial)
		kernel(tiles*pieces, result{data: sums, rows: r.rows, columns: r.columns, aligned: aligned(sums, p.columns)}, cut, partial)
		launch(d, "join_pieces", threads(p.items*p.rows*p.columns), piecesArgs{sums, r, by(p.rows), by(p.columns), int32(p.items), int32(pieces)}, p.dst, p.Slope)
	}
	// The kernels apply only the common activations.
	if f := p.Activation; f != tensor.Identity && f != tensor.ReLU && f != tensor.GELU {
		d.elementwise(mapping(f), p.dst, p.dst)
	}
}

func multiplyTiles[Left matrix | patches](b Backend, kernel string, p product, left Left, right *tensor.Tensor) {
	d := b.device
	d.multiply(p, tileSide, func(n int, r result, cut plan, written ...*tensor.Tensor) {
		launch(d, kernel+"_"+b.precision.String(), blocks(n), productArgs[Left]{left, d.matrix(right), r, cut}, written...)
	})
}

// MatMul implements [tensor.Backend].
func (b Backend) MatMul(dst, x, y *tensor.Tensor, e tensor.Epilogue) {
	d := b.device.lock()
	defer d.unlock()
	p := product{dst: dst, Epilogue: e, items: dst.Shape()[:dst.Rank()-2].Size(), rows: dst.Dim(-2), columns: dst.Dim(-1), depth: x.Dim(-1)}
	switch {
	case dst.Size() == 0:
	case b.precision == BF16 && p.items == 1 && min(p.rows, p.columns, p.depth) >= minPackedSide:
		d.multiplyPacked(p, x, y)
	case !y.UnitStride(-1):
		if !x.UnitStride(-1) {
			x = d.compact(x) // too rare to have a kernel
		}
		multiplyTiles(b, "matmul_bt", p, d.matrix(x), y.T())
	case !x.UnitStride(-1):
		multiplyTiles(b, "matmul_at", p, d.matrix(x.T()), y)
	default:
		multiplyTiles(b, "matmul", p, d.matrix(x), y)
	}
}
