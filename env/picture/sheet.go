package picture

import (
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/gestalt/gestalt/env"
)

var (
	paper = color.RGBA{0xfb, 0xf8, 0xf1, 0xff}
	tray  = color.RGBA{0xe6, 0xe0, 0xd2, 0xff}
	ink   = color.RGBA{0x33, 0x37, 0x40, 0xff}
	// paints has two tones for each kind, so that twins can be told apart.
	paints = [][2]color.RGBA{
		{{0xf2, 0xb1, 0x34, 0xff}, {0xee, 0x8f, 0x3b, 0xff}},
		{{0x2a, 0x9d, 0x8f, 0xff}, {0x5b, 0xb8, 0xa6, 0xff}},
		{{0x27, 0x4c, 0x77, 0xff}, {0x4a, 0x86, 0xb8, 0xff}},
		{{0xd9, 0x4f, 0x45, 0xff}, {0xe7, 0x7a, 0x6b, 0xff}},
		{{0x8a, 0x5f, 0xa8, 0xff}, {0xab, 0x88, 0xc4, 0xff}},
		{{0x6f, 0x9a, 0x45, 0xff}, {0x97, 0xb8, 0x68, 0xff}},
	}
)

// sheet is scenes laid out in pixels, ready for any format.
type sheet struct {
	size image.Point
	// layers[0] has the regions, and layers[i] the i-th piece of every scene.
	layers   [][]patch
	captions []caption
	fontSize float64
}

type patch struct {
	env.Piece
	color color.RGBA
}

type caption struct {
	text  string
	at    env.Point // the middle of the baseline
	width float64   // the most that it may take
}

func layOut(scenes []Scene) sheet {
	side := 480.0
	if len(scenes) > 1 {
		side = 200
	}
	s := sheet{layers: make([][]patch, 1), fontSize: 10 + side/50}
	cell := env.Point{X: side, Y: side}
	for _, scene := range scenes {
		if scene.Caption != "" {
			cell.Y = side + 1.5*s.fontSize
		}
	}
	count := max(1, len(scenes))
	rows := max(1, int(math.Sqrt(float64(count)/1.5)+0.5))
	columns := (count + rows - 1) / rows
	s.size = image.Pt(columns*int(cell.X), rows*int(cell.Y))
	for i, scene := range scenes {
		corner := env.Point{X: float64(i%columns) * cell.X, Y: float64(i/columns) * cell.Y}
		s.add(scene, corner.Add(env.Point{X: side / 2, Y: side / 2}), 0.84*side)
		if text := strings.Join(strings.Fields(scene.Caption), " "); text != "" {
			s.captions = append(s.captions, caption{text, corner.Add(env.Point{X: side / 2, Y: side + s.fontSize/2}), 0.94 * side})
		}
	}
	return s
}

// add fits a scene into a square.
func (s *sheet) add(scene Scene, center env.Point, side float64) {
	figure, hasRegion := env.FigureOf(scene.Layout), scene.Region.Extent() > 0
	bounds := env.Bounds(figure)
	if hasRegion {
		bounds = env.Bounds(append(figure, scene.Region.Piece(0)))
	}
	scale := side / bounds.Extent()
	shift := center.Sub(bounds.Center().Mul(scale))
	if hasRegion {
		s.layers[0] = append(s.layers[0], patch{inset(scene.Region.Piece(0).Transform(scale, shift), -side/100), tray})
	}
	drawn := map[int]int{} // by kind
	for i, p := range figure.Transform(scale, shift) {
		if i+1 == len(s.layers) {
			s.layers = append(s.layers, nil)
		}
		joint := min(0.4+side/500, math.Sqrt(p.Area())/20)
		s.layers[i+1] = append(s.layers[i+1], patch{inset(p, joint), paints[p.Kind%len(paints)][drawn[p.Kind]%2]})
		drawn[p.Kind]++
	}
}

// inset moves every edge of a piece inwards by a distance, which leaves even
// joints between pieces with no need for strokes.
func inset(p env.Piece, distance float64) env.Piece {
	corners := p.Corners()
	normal := func(edge int) env.Point {
		from, to := corners[edge%len(corners)], corners[(edge+1)%len(corners)]
		return env.Point{X: from.Y - to.Y, Y: to.X - from.X}.Mul(1 / from.Distance(to))
	}
	moved := make([]env.Point, len(corners))
	for i, corner := range corners {
		before, after := normal(i+len(corners)-1), normal(i)
		moved[i] = corner.Add(before.Add(after).Mul(distance / (1 + before.Dot(after))))
	}
	return env.NewPiece(p.Kind, moved...)
}
