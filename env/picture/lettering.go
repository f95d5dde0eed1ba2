package picture

import (
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

var typeface = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(goregular.TTF) })

func newFace(size float64) (font.Face, error) {
	parsed, err := typeface()
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72})
}

// fitted returns the caption's text, cut short with an ellipsis if it is too wide.
func (c caption) fitted(face font.Face) string {
	fits := func(text string) bool { return float64(font.MeasureString(face, text).Ceil()) <= c.width }
	if fits(c.text) {
		return c.text
	}
	short := ""
	for end := range c.text {
		if !fits(c.text[:end] + "…") {
			break
		}
		short = c.text[:end]
	}
	return short + "…"
}
