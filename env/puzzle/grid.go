package puzzle

import (
	"image"
	"image/draw"
	"image/png"
	"io"
)

// FromInk returns the size×size panel that [Ink] maps to the given values,
// which it holds to the range from 0 to 1.
func FromInk(ink []float32, size int) *image.Gray {
	panel := image.NewGray(image.Rect(0, 0, size, size))
	for i := range panel.Pix {
		panel.Pix[i] = 255 - uint8(255*min(max(ink[i], 0), 1)+0.5)
	}
	return panel
}

// WriteGrid draws framed panels as a PNG, so many to a row.
func WriteGrid(w io.Writer, columns int, panels []*image.Gray) error {
	sheet := image.NewRGBA(image.Rect(0, 0, columns*sheetCell, (len(panels)+columns-1)/columns*sheetCell))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	for i, panel := range panels {
		drawCell(sheet, image.Pt(i%columns*sheetCell, i/columns*sheetCell), panel, false)
	}
	return png.Encode(w, sheet)
}
