package puzzle

import (
	"encoding/binary"
	"fmt"
	"image"
)

// Ink resizes a panel to size×size and writes it to dst row by row, as ink: 0
// for white and 1 for black. Each output is the mean of the area that it
// covers, so thin outlines keep their weight. Ink does not allocate.
func Ink(dst []float32, size int, panel *image.Gray) {
	width, height := panel.Rect.Dx(), panel.Rect.Dy()
	if len(dst) != size*size || panel.Rect.Empty() {
		panic(fmt.Sprintf("puzzle.Ink: cannot resize %d×%d to %d×%d in %d values", width, height, size, size, len(dst)))
	}
	halved := width == 2*size && height == 2*size && size%4 == 0
	for y := range size {
		if out := dst[y*size:][:size]; halved {
			halveRows(out, row(panel, 2*y), row(panel, 2*y+1))
		} else {
			averageRows(out, y, panel)
		}
	}
}

// inkOfFour maps the summed ink of four pixels to their mean.
var inkOfFour = func() (table [1024]float32) {
	for sum := range table {
		table[sum] = float32(float64(sum) / (4 * 255))
	}
	return table
}()

// halveRows averages 2×2 blocks, four at a time in the 16-bit lanes of a word.
func halveRows(out []float32, upper, lower []uint8) {
	const lanes = 0x00ff00ff00ff00ff
	for ; len(out) >= 4; out, upper, lower = out[4:], upper[8:], lower[8:] {
		a, b := ^binary.LittleEndian.Uint64(upper), ^binary.LittleEndian.Uint64(lower)
		sums := a&lanes + a>>8&lanes + b&lanes + b>>8&lanes
		out[0] = inkOfFour[sums&1023]
		out[1] = inkOfFour[sums>>16&1023]
		out[2] = inkOfFour[sums>>32&1023]
		out[3] = inkOfFour[sums>>48&1023]
	}
}

// averageRows computes output row y at any scale. In units of 1/size of a
// pixel, an output covers width×height and every overlap is a whole number.
func averageRows(out []float32, y int, panel *image.Gray) {
	size, width, height := len(out), panel.Rect.Dx(), panel.Rect.Dy()
	overlap := func(pixel, output, extent int) int64 {
		return int64(min((pixel+1)*size, (output+1)*extent) - max(pixel*size, output*extent))
	}
	top := y * height / size
	for x := range out {
		var sum int64
		left := x * width / size
		for j := top; j*size < (y+1)*height; j++ {
			greys, weight := row(panel, j), overlap(j, y, height)
			for i := left; i*size < (x+1)*width; i++ {
				sum += int64(^greys[i]) * weight * overlap(i, x, width)
			}
		}
		out[x] = float32(float64(sum) / (255 * float64(width*height)))
	}
}
