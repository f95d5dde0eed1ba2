package puzzle

import (
	"image"
	"image/color"
	"image/png"
	"io"

	"golang.org/x/image/draw"
)

const (
	sheetPanel  = 160
	sheetMargin = 6
	sheetCell   = sheetPanel + 2*sheetMargin
)

var (
	frameColor  = color.RGBA{0xb0, 0xb0, 0xb0, 0xff}
	answerColor = color.RGBA{0x1a, 0x9e, 0x4b, 0xff}
)

// WriteSheet draws the problem as a PNG: the context in rows of three above
// the candidates in rows of four, with the answer, if known, framed in green.
func (p Problem) WriteSheet(w io.Writer) error {
	candidatesTop := (len(p.Context)+2)/3*sheetCell + sheetCell/4
	sheet := image.NewRGBA(image.Rect(0, 0, 4*sheetCell, candidatesTop+(len(p.Candidates)+3)/4*sheetCell))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	for i, panel := range p.Context {
		drawCell(sheet, image.Pt(sheetCell/2+i%3*sheetCell, i/3*sheetCell), panel, false)
	}
	for i, panel := range p.Candidates {
		drawCell(sheet, image.Pt(i%4*sheetCell, candidatesTop+i/4*sheetCell), panel, i == p.Answer)
	}
	return png.Encode(w, sheet)
}

func drawCell(sheet *image.RGBA, corner image.Point, panel *image.Gray, isAnswer bool) {
	inside := image.Rect(0, 0, sheetCell, sheetCell).Add(corner).Inset(sheetMargin)
	frame, thickness := frameColor, 1
	if isAnswer {
		frame, thickness = answerColor, 4
	}
	draw.Draw(sheet, inside.Inset(-thickness), image.NewUniform(frame), image.Point{}, draw.Src)
	draw.BiLinear.Scale(sheet, inside, panel, panel.Rect, draw.Src, nil)
}
