package kernels

import "testing"

// eachTerm visits every multiplication of a convolution.
func (c Conv) eachTerm(visit func(x, w, y int)) {
	for pixel := range c.Batch * c.OutHeight() * c.OutWidth() {
		image, row, col := pixel/(c.OutHeight()*c.OutWidth()), pixel/c.OutWidth()%c.OutHeight(), pixel%c.OutWidth()
		for tap := range c.Size * c.Size {
			i, j := row*c.Stride+tap/c.Size-c.Pad, col*c.Stride+tap%c.Size-c.Pad
			if i < 0 || i >= c.Height || j < 0 || j >= c.Width {
				continue
			}
			for in := range c.In {
				for out := range c.Out {
					visit(((image*c.Height+i)*c.Width+j)*c.In+in, (tap*c.In+in)*c.Out+out, pixel*c.Out+out)
				}
			}
		}
	}
}

func TestConv(t *testing.T) {
	onEveryPath(t, 120, func(r *trial) {
		c := Conv{Batch: r.size(4), In: r.size(24), Out: r.size(24), Size: r.size(4), Stride: r.size(3), Pad: r.IntN(3), OneCore: r.IntN(4) == 0, Precision: Precision(r.IntN(2))}
		c.Height, c.Width = c.Size+r.size(20)-1, c.Size+r.size(20)-1
		if r.seed%8 == 0 {
			c.Height, c.Width, c.In, c.Out = 5, 4, 64+r.IntN(2)*r.size(20), 60+r.size(20)
		}
		dense := func(rows, cols int) Matrix { return r.strided(rows, cols, cols) }
		inPixels, taps, outPixels := c.Batch*c.Height*c.Width, c.Size*c.Size*c.In, c.Batch*c.OutHeight()*c.OutWidth()
		x, w, y := dense(inPixels, c.In), dense(taps, c.Out), dense(outPixels, c.Out)

		wantX, wantW, wantY := make([]float64, len(x.Data)), make([]float64, len(w.Data)), make([]float64, len(y.Data))
		c.eachTerm(func(i, j, k int) {
			vx, vw, vy := operand(c.Precision, x.Data[i]), operand(c.Precision, w.Data[j]), operand(c.Precision, y.Data[k])
			wantX[i] += vw * vy
			wantW[j] += vx * vy
			wantY[k] += vx * vw
		})

		gotX, gotW, gotY := dense(inPixels, c.In), dense(taps, c.Out), dense(outPixels, c.Out)
		e, check := r.epilogue(gotY)
		c.Forward(gotY.Data, x.Data, w.Data, e, nil)
		check("Forward", func(i, j int) float64 { return wantY[i*c.Out+j] })

		e, check = r.epilogue(gotX)
		c.Transposed(gotX.Data, y.Data, w.Data, e, new(Cache))
		check("Transposed", func(i, j int) float64 { return wantX[i*c.In+j] })

		c.WeightGrad(gotW.Data, x.Data, y.Data, nil)
		c.WeightGrad(gotW.Data, x.Data, y.Data, gotW.Data)
		r.expect("WeightGrad", gotW, 2*productTolerance, func(i, j int) float64 { return 2 * wantW[i*c.Out+j] })
	})
}
