package cuda

import "github.com/gestalt/gestalt/tensor"

const (
	// minPackedSide is where a bf16 product uses each element often enough to repay packing.
	minPackedSide = 384
	panelSide     = 128
	stageTerms    = 32
	packedThreads = 128
)

type packArgs struct {
	dst, x                                  address
	outers, depth, outerStride, depthStride int32
	steps                                   divisor
}

type packedArgs struct {
	a, b   address
	result result
	plan   plan
}

func (d *Device) multiplyPacked(p product, x, y *tensor.Tensor) {
	p.depth = roundUp(p.depth, stageTerms)
	a, b := d.pack(x, p.depth), d.pack(y.T(), p.depth)
	d.multiply(p, panelSide, func(n int, r result, cut plan, written ...*tensor.Tensor) {
		launch(d, "matmul_packed", grid{n, packedThreads}, packedArgs{a, b, r, cut}, written...)
	})
}

// pack rounds x [outer, terms] into fragments, padded to whole panels and to the given depth.
func (d *Device) pack(x *tensor.Tensor, depth int) address {
	_, _, strides := x.Layout()
	panels, steps := ceilDiv(x.Dim(-2), panelSide), depth/16
	packed := d.temporary(panels*panelSide, depth/2)
	launch(d, "pack", blocks(panels*steps), packArgs{d.at(packed), d.origin(x),
		int32(x.Dim(-2)), int32(x.Dim(-1)), int32(strides[x.Rank()-2]), int32(strides[x.Rank()-1]), by(steps)}, packed)
	return d.at(packed)
}
