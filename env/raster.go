package env

import "fmt"

// BoardChannels is the number of channels in a [Raster.Board] picture.
const BoardChannels = 3

// Raster draws antialiased pictures of Height × Width pixels into a caller's
// memory, without allocating. A pixel's value is the exact share of it that is
// covered, so pieces that touch leave no seam.
type Raster struct{ Height, Width int }

// Silhouette draws what a reward model judges into dst, [Height, Width]: the
// state's pieces as one shape, 1 on a ground of 0.
func (r Raster) Silhouette(dst []float32, s State) { r.Draw(dst, s, s.Views().Silhouette) }

// Draw is like Silhouette for any layout, seen through any view.
func (r Raster) Draw(dst []float32, l Layout, view Box) {
	c := r.canvas(dst, 1, view)
	for i := range l.Len() {
		c.outline(l.Piece(i), 0, 1)
	}
	c.fill()
}

// Board draws what a policy sees into dst, [Height, Width, BoardChannels].
// Channel 0 is the silhouette. Channel 1 has each piece shrunk, to show the
// joints, and shaded by kind. Channel 2 is the area that the rules leave open.
func (r Raster) Board(dst []float32, s State) {
	const shrink = 0.7
	views, kinds := s.Views(), float64(s.Spec().Kinds)
	c := r.canvas(dst, BoardChannels, views.Board)
	for i := range s.Len() {
		p := s.Piece(i)
		c.outline(p, 0, 1)
		c.outline(p.Transform(shrink, p.Center().Mul(1-shrink)), 1, 1-0.5*float64(p.Kind)/kinds)
	}
	c.outline(views.Allowed.Piece(0), 2, 1)
	c.fill()
}

// canvas rasterises as font renderers do: edges record how much the coverage
// changes from one pixel to the next, and a running sum along each row fills
// the shapes. x/image/vector does the same, but in buffers of its own and with
// 8- or 16-bit output.
type canvas struct {
	Raster
	pixels   []float32
	channels int
	view     Box
}

func (r Raster) canvas(dst []float32, channels int, view Box) canvas {
	if len(dst) != r.Height*r.Width*channels {
		panic(fmt.Sprintf("env: raster of [%d %d %d] into %d values", r.Height, r.Width, channels, len(dst)))
	}
	clear(dst)
	return canvas{r, dst, channels, view}
}

func (c *canvas) outline(p Piece, channel int, shade float64) {
	corners := p.Corners()
	for i, corner := range corners {
		at := c.view.Locate(corner)
		corners[i] = Point{at.X * float64(c.Width), at.Y * float64(c.Height)}
	}
	from := corners[len(corners)-1]
	for _, to := range corners {
		// Clockwise, the edges that climb are on the left and open the shape.
		if to.Y < from.Y {
			c.edge(to, from, channel, shade)
		} else if to.Y > from.Y {
			c.edge(from, to, channel, -shade)
		}
		from = to
	}
}

// edge adds shade to all that lies to the right of a segment.
func (c *canvas) edge(top, bottom Point, channel int, shade float64) {
	slope := (bottom.X - top.X) / (bottom.Y - top.Y)
	for y := max(0, int(top.Y)); y < c.Height && float64(y) < bottom.Y; y++ {
		y0, y1 := max(top.Y, float64(y)), min(bottom.Y, float64(y+1))
		left, right := top.X+(y0-top.Y)*slope, top.X+(y1-top.Y)*slope
		if slope < 0 {
			left, right = right, left
		}
		row, before := c.pixels[y*c.Width*c.channels+channel:], 0.0
		for x := max(0, int(left)); x < c.Width && before < 1; x++ {
			share := shareRightOf(left-float64(x), right-float64(x))
			row[x*c.channels] += float32((share - before) * (y1 - y0) * shade)
			before = share
		}
	}
}

// shareRightOf returns the share of the unit square that lies to the right of
// a segment crossing its height between x = left and x = right.
func shareRightOf(left, right float64) float64 {
	switch {
	case right <= 0:
		return 1
	case left >= 1:
		return 0
	case left >= 0 && right <= 1:
		return 1 - (left+right)/2
	}
	enter, leave := max(left, 0), min(right, 1)
	return (enter - left + (leave-enter)*(1-(enter+leave)/2)) / (right - left)
}

func (c *canvas) fill() {
	stride := c.Width * c.channels
	for y := range c.Height {
		row := c.pixels[y*stride:][:stride]
		for channel := range c.channels {
			var sum, value float32
			for i := channel; i < len(row); i += c.channels {
				if row[i] != 0 {
					sum += row[i]
					value = min(max(sum, 0), 1)
				}
				row[i] = value
			}
		}
	}
}
