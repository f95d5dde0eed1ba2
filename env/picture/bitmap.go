package picture

import (
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/gestalt/gestalt/env"
)

// PNG writes scenes as a still picture.
func PNG(w io.Writer, scenes ...Scene) error {
	s := layOut(scenes)
	img, err := s.blank()
	if err != nil {
		return err
	}
	paint(img, slices.Concat(s.layers...))
	return png.Encode(w, img)
}

// GIF writes a looping animation in which each scene gains a piece a frame.
func GIF(w io.Writer, scenes ...Scene) error {
	const pace, wholeTime, hold = 45, 600, 250 // hundredths of a second
	s := layOut(scenes)
	img, err := s.blank()
	if err != nil {
		return err
	}
	var animation gif.GIF
	colors, nearest := palette(), map[color.RGBA]uint8{}
	for i, layer := range s.layers {
		changed := paint(img, layer)
		if i == 0 {
			changed = img.Rect
		}
		// draw.Draw would search the palette anew for every pixel.
		frame := image.NewPaletted(changed, colors)
		for y := changed.Min.Y; y < changed.Max.Y; y++ {
			for x := changed.Min.X; x < changed.Max.X; x++ {
				c := img.RGBAAt(x, y)
				if _, ok := nearest[c]; !ok {
					nearest[c] = uint8(colors.Index(c))
				}
				frame.SetColorIndex(x, y, nearest[c])
			}
		}
		animation.Image = append(animation.Image, frame)
		animation.Delay = append(animation.Delay, max(2, min(pace, wholeTime/len(s.layers))))
	}
	animation.Delay[len(s.layers)-1] = hold
	return gif.EncodeAll(w, &animation)
}

// blank returns the paper with only the captions on it.
func (s sheet) blank() (*image.RGBA, error) {
	face, err := newFace(s.fontSize)
	if err != nil {
		return nil, err
	}
	img := image.NewRGBA(image.Rectangle{Max: s.size})
	draw.Draw(img, img.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	for _, c := range s.captions {
		text := c.fitted(face)
		pen := font.Drawer{Dst: img, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(int(c.at.X), int(c.at.Y))}
		pen.Dot.X -= pen.MeasureString(text) / 2
		pen.DrawString(text)
	}
	return img, nil
}

// paint draws patches and returns the area that changed.
func paint(img *image.RGBA, patches []patch) image.Rectangle {
	var changed image.Rectangle
	var path vector.Rasterizer
	for _, p := range patches {
		box := env.Bounds(env.Figure{p.Piece})
		area := image.Rect(int(box.Min.X), int(box.Min.Y), int(box.Max.X)+1, int(box.Max.Y)+1)
		path.Reset(area.Dx(), area.Dy())
		pen := path.MoveTo
		for _, c := range p.Corners() {
			pen(float32(c.X)-float32(area.Min.X), float32(c.Y)-float32(area.Min.Y))
			pen = path.LineTo
		}
		path.ClosePath()
		path.Draw(img, area, image.NewUniform(p.color), image.Point{})
		changed = changed.Union(area)
	}
	return changed
}

// palette has every colour in use, with the steps from it to the paper that
// antialiased edges need.
func palette() color.Palette {
	const steps = 16
	solids := []color.RGBA{tray, ink}
	for _, tones := range paints {
		solids = append(solids, tones[:]...)
	}
	colors := color.Palette{paper}
	for _, c := range solids {
		for step := range steps {
			mix := func(a, b uint8) uint8 { return uint8((int(a)*(steps-step) + int(b)*step) / steps) }
			colors = append(colors, color.RGBA{mix(c.R, paper.R), mix(c.G, paper.G), mix(c.B, paper.B), 0xff})
		}
	}
	return colors
}
