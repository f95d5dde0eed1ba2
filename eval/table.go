// Package eval measures models, and prints the results as tables.
package eval

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"
)

// A Row is one model's results on a suite.
type Row struct {
	Suite   string   `json:"suite"`
	Model   string   `json:"model"`
	Figures []Figure `json:"figures"`
}

// A Figure is a percentage of N cases, with its 95% interval.
type Figure struct {
	Name    string  `json:"name"`
	Percent float64 `json:"percent"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	N       int     `json:"n"`

	Group       string `json:"group,omitempty"`         // its heading in [WriteGroups]
	Detail      bool   `json:"-"`                       // it is shown only on request
	NotZeroShot bool   `json:"not_zero_shot,omitempty"` // the model trained on a task that the paper's never saw
}

// Proportion returns successes out of n, which is positive, with Wilson's
// interval. Successes may be fractional, when each case is a mean of trials.
func Proportion(name string, successes float64, n int) Figure {
	const z = 1.959964
	p, prior := successes/float64(n), z*z/float64(n)
	centre := (p + prior/2) / (1 + prior)
	reach := math.Sqrt(prior*p*(1-p)+prior*prior/4) / (1 + prior)
	return Figure{Name: name, Percent: 100 * p, Low: 100 * max(0, centre-reach), High: 100 * min(1, centre+reach), N: n}
}

// WriteTable prints rows side by side: a column for each model, and a line for each figure.
func WriteTable(w io.Writer, rows []Row) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	var names []string
	fmt.Fprint(table, "% (95% interval)")
	for _, row := range rows {
		fmt.Fprint(table, "\t", row.Model)
		for _, f := range row.Figures {
			if !slices.Contains(names, f.Name) {
				names = append(names, f.Name)
			}
		}
	}
	for _, name := range names {
		fmt.Fprint(table, "\n", name)
		for _, row := range rows {
			cell := "–"
			if f, found := find(row.Figures, name); found {
				cell = fmt.Sprintf("%s, n = %d", f.cell(), f.N)
			}
			fmt.Fprint(table, "\t", cell)
		}
	}
	fmt.Fprintln(table)
	return table.Flush()
}
