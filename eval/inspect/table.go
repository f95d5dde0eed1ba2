package inspect

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/gestalt/gestalt/tensor"
)

// WriteTable prints a [Layer.Tree]: sizes and forward costs, and if asked, the
// statistics of outputs and gradients.
func WriteTable(w io.Writer, tree []*Layer, statistics bool) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	header := fmt.Sprintf("layer\toutput\t%7s\t%7s\t%7s\tGFLOP/s", "params", "FLOPs", "ms")
	if statistics {
		header += fmt.Sprintf("\t%9s\t%9s\tzeros\t%9s", "mean", "std", "grad std")
	}
	fmt.Fprintln(table, header)
	for _, l := range tree {
		name := l.Name
		if l != tree[0] {
			_, name = split(name)
		}
		fmt.Fprintf(table, "%s%s\t%s", strings.Repeat("  ", l.Depth-tree[0].Depth), name, l.costCells())
		if statistics {
			fmt.Fprint(table, "\t", l.statisticsCells())
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	for line := range strings.Lines(text.String()) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

func (l *Layer) costCells() string {
	output, milliseconds, speed := "not run", "", ""
	if l.Statistics != nil {
		output, milliseconds = shapeText(l.Shape), fmt.Sprintf("%.3f", 1000*l.Seconds)
	}
	if l.FLOPs > 0 {
		speed = fmt.Sprintf("%.1f", l.GFLOPS)
	}
	return fmt.Sprintf("%s\t%7s\t%7s\t%7s\t%7s", output, rounded(int64(l.TotalParams)), rounded(l.FLOPs), milliseconds, speed)
}

func (l *Layer) statisticsCells() string {
	if l.Statistics == nil {
		return "\t\t\t"
	}
	cells := fmt.Sprintf("%9.3g\t%9.3g\t%4.0f%%\t", l.Mean, l.Std, 100*l.Zeros)
	if l.Gradient != nil {
		cells += fmt.Sprintf("%9.3g", l.Gradient.Std)
	}
	if l.NotFinite > 0 || l.Gradient != nil && l.Gradient.NotFinite > 0 {
		cells += "  has NaN or infinity"
	}
	return cells
}

// rounded writes 12345 as 12.3k, and zero as nothing.
func rounded(n int64) string {
	if n == 0 {
		return ""
	}
	value, units := float64(n), []string{"", "k", "M", "G", "T", "P", "E"}
	for value >= 999.5 {
		value, units = value/1000, units[1:]
	}
	return fmt.Sprintf("%.3g%s", value, units[0])
}

// shapeText writes [2 3] as 2×3.
func shapeText(shape tensor.Shape) string {
	if len(shape) == 0 {
		return "scalar"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "×")
}
