package picture

import (
	"math"
	"strings"

	"github.com/gestalt/gestalt/env"
)

// Text draws a silhouette in block characters, for a terminal. Its longer side
// is as long as the given number of columns.
func Text(l env.Layout, columns int) string {
	// A character is twice as tall as it is wide, and holds two pixels.
	bounds := env.Bounds(l)
	pixel := bounds.Extent() / float64(columns)
	width, lines := int(math.Round(bounds.Size().X/pixel)), int(math.Ceil(bounds.Size().Y/pixel/2-0.25))
	view := env.Box{Min: bounds.Min, Max: bounds.Min.Add(env.Point{X: float64(width), Y: float64(2 * lines)}.Mul(pixel))}
	pixels := make([]float32, 2*lines*width)
	env.Raster{Height: 2 * lines, Width: width}.Draw(pixels, l, view)

	inked := func(x, y int) int { return int(pixels[y*width+x] + 0.6) } // a diagonal's half-covered pixels count
	rows := make([]string, lines)
	for y := range rows {
		row := make([]rune, width)
		for x := range row {
			row[x] = []rune(" ▀▄█")[inked(x, 2*y)+2*inked(x, 2*y+1)]
		}
		rows[y] = strings.TrimRight(string(row), " ")
	}
	return strings.Join(rows, "\n")
}
