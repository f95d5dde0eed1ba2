package cuda

import "github.com/gestalt/gestalt/tensor"

type lookupArgs struct {
	table, picked, indices, fault address
	rows, count                   int32
	width, strips                 divisor
	share                         int32
}

func (d *Device) lookup(table, picked, indices *tensor.Tensor) lookupArgs {
	return lookupArgs{table: d.at(table), picked: d.at(picked), indices: d.at(indices), fault: d.faultWord(),
		rows: int32(table.Dim(0)), count: int32(indices.Size()), width: by(table.Shape()[1:].Size())}
}

// Gather implements [tensor.Backend].
func (b Backend) Gather(dst, table, indices *tensor.Tensor) {
	d := b.device.lock()
	defer d.unlock()
	launch(d, "gather", threads(dst.Size()), d.lookup(table, dst, indices), dst)
}

// ScatterAdd implements [tensor.Backend].
func (b Backend) ScatterAdd(table, x, indices *tensor.Tensor) {
	d := b.device.lock()
	defer d.unlock()
	if x.Size() == 0 {
		return
	}
	// Every warp reads all the indices, so there are no more warps than the GPU holds at once.
	args, rows, strips := d.lookup(table, x, indices), max(table.Dim(0), 1), ceilDiv(x.Size()/indices.Size(), 32)
	share := ceilDiv(rows*strips, 32*d.info.Processors)
	args.strips, args.share = by(strips), int32(share)
	launch(d, "scatter_add", warps(ceilDiv(rows, share)*strips), args, table)
}
