//go:build linux

package main

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// drawRoofline plots the fp32 GEMMs under the most that arithmetic and each
// level of memory allow.
func drawRoofline(path string, l limits, results []result) error {
	const leftmost, rightmost = 0.25, 1024
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "fp32 GEMM", "FLOPs per byte of the three matrices", "GFLOP/s"
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}

	peak := l["fp32"] / 1e9
	for i, level := range []string{"L2", "L3", "memory"} {
		roof := plotter.NewFunction(func(intensity float64) float64 { return min(peak, intensity*l[level]/1e9) })
		roof.Samples, roof.Color, roof.Dashes = 8000, color.Gray{Y: 110}, plotutil.Dashes(i)
		p.Add(roof)
		p.Legend.Add("limit from "+level, roof)
	}

	var ours, theirs plotter.XYLabels
	for _, r := range results {
		if intensity, work := r.theirs.FLOPs/r.bytes, r.theirs.FLOPs/1e9; r.bytes > 0 && r.precision == "fp32" {
			ours.XYs = append(ours.XYs, plotter.XY{X: intensity, Y: work / r.ours.Seconds})
			theirs.XYs = append(theirs.XYs, plotter.XY{X: intensity, Y: work / r.theirs.Seconds})
			theirs.Labels = append(theirs.Labels, strings.Split(r.benchmark, "/")[1])
		}
	}
	labels, err := plotter.NewLabels(theirs)
	if err != nil {
		return err
	}
	labels.Offset = vg.Point{X: 6, Y: -8}
	p.Add(labels)
	for i, side := range []struct {
		name   string
		points plotter.XYs
		shape  draw.GlyphDrawer
	}{{"PyTorch", theirs.XYs, draw.CrossGlyph{}}, {"Gestalt", ours.XYs, draw.CircleGlyph{}}} {
		scatter := &plotter.Scatter{XYs: side.points, GlyphStyle: draw.GlyphStyle{Color: plotutil.DarkColors[2*i], Radius: 4, Shape: side.shape}}
		p.Add(scatter)
		p.Legend.Add(side.name, scatter)
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = leftmost, rightmost, 0, 1.1*peak
	return p.Save(20*vg.Centimeter, 12*vg.Centimeter, path)
}
