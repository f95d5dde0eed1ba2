package train

import (
	"cmp"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/train/runs"
)

const (
	chartWidth, chartHeight = 9 * vg.Centimeter, 6 * vg.Centimeter
	chartMargin             = 4 * vg.Millimeter
	chartsAcross            = 4
)

var splitColours = map[string]color.Color{runs.Train: color.RGBA{33, 102, 172, 255}, runs.Validation: color.RGBA{214, 96, 30, 255}}

// drawCurves writes a PNG with a chart of each curve, or nothing if there is none.
func drawCurves(path string, curves []runs.Curve) error {
	if len(curves) == 0 {
		return nil
	}
	rows := slices.Collect(slices.Chunk(curves, chartsAcross))
	tiles := draw.Tiles{Rows: len(rows), Cols: len(rows[0]), PadX: chartMargin, PadY: chartMargin,
		PadLeft: chartMargin, PadRight: chartMargin, PadTop: chartMargin, PadBottom: chartMargin}
	canvas := vgimg.New(chartWidth*vg.Length(tiles.Cols), chartHeight*vg.Length(tiles.Rows))
	for y, row := range rows {
		for x, curve := range row {
			chart(curve).Draw(tiles.At(draw.New(canvas), x, y))
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
		return err
	})
}

func chart(c runs.Curve) *plot.Plot {
	points := make(plotter.XYs, len(c.Steps))
	for i, step := range c.Steps {
		points[i] = plotter.XY{X: float64(step), Y: c.Values[i]}
	}
	p := plot.New()
	p.Title.Text, p.X.Label.Text = c.Stage+": "+c.Metric+" ("+c.Split+")", "step"
	p.Add(&plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: splitColours[c.Split], Width: 1}})
	if c.Split == runs.Validation || len(points) == 1 {
		p.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: splitColours[c.Split], Radius: 2, Shape: draw.CircleGlyph{}}})
	}
	// A flat curve needs some room, or the axis would be all rounding error.
	if room := 1e-3 * cmp.Or(math.Abs(p.Y.Max), 1); p.Y.Max-p.Y.Min < room {
		p.Y.Min, p.Y.Max = p.Y.Min-10*room, p.Y.Max+10*room
	}
	p.X.Min, p.X.Tick.Marker, p.Y.Tick.Marker = 0, briefTicks{}, briefTicks{}
	return p
}

// briefTicks labels in few digits, however large a diverging loss has grown.
type briefTicks struct{}

func (briefTicks) Ticks(least, most float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(least, most)
	for i, tick := range ticks {
		if !tick.IsMinor() {
			ticks[i].Label = strconv.FormatFloat(tick.Value, 'g', 6, 32)
		}
	}
	return ticks
}
