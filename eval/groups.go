package eval

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// columnsPerBlock keeps a group with many figures, such as SVRT's 23 problems, narrow enough to read.
const columnsPerBlock = 6

// WriteGroups prints rows as a paper does: for each group of figures, a line for
// each model and a column for each figure. A figure with no count was quoted.
func WriteGroups(w io.Writer, title string, rows []Row) error {
	var groups []string
	columns, marked := map[string][]Figure{}, false
	for _, row := range rows {
		for _, f := range row.Figures {
			if columns[f.Group] == nil {
				groups = append(groups, f.Group)
			}
			if _, seen := find(columns[f.Group], f); !seen {
				columns[f.Group] = append(columns[f.Group], f)
			}
			marked = marked || f.NotZeroShot
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, title, "(95% interval)")
	for _, group := range groups {
		for block := range slices.Chunk(columns[group], columnsPerBlock) {
			fmt.Fprintf(table, "\n%s\n", group)
			writeBlock(table, block, rows)
		}
	}
	if marked {
		fmt.Fprintln(table, "\n† Not zero-shot: the model trained on this task.")
	}
	return table.Flush()
}

func writeBlock(w io.Writer, columns []Figure, rows []Row) {
	names, counts := "", ""
	for _, column := range columns {
		names, counts = names+"\t"+column.Name, counts+"\t"
		if column.N > 0 {
			counts += fmt.Sprint("n = ", column.N)
		}
	}
	fmt.Fprintf(w, "%s\n%s\n", names, counts)
	for _, row := range rows {
		cells, empty := []string{row.Label()}, true
		for _, column := range columns {
			f, found := find(row.Figures, column)
			cell := "   –"
			if found {
				cell, empty = f.cell(), false
			}
			cells = append(cells, cell)
		}
		if !empty {
			fmt.Fprintln(w, strings.Join(cells, "\t"))
		}
	}
}

func (f Figure) cell() string {
	if f.Distance != nil {
		digits := 1
		if f.High < 10 {
			digits = 3
		}
		return fmt.Sprintf("%5.*f (%.*f–%.*f)", digits, *f.Distance, digits, f.Low, digits, f.High)
	} else if f.N == 0 {
		return fmt.Sprintf("%5.1f", f.Percent)
	}
	cell := fmt.Sprintf("%5.1f (%.1f–%.1f)", f.Percent, f.Low, f.High)
	if f.NotZeroShot {
		cell += " †"
	}
	return cell
}

func find(figures []Figure, like Figure) (Figure, bool) {
	if i := slices.IndexFunc(figures, func(f Figure) bool { return f.Name == like.Name && f.Group == like.Group }); i >= 0 {
		return figures[i], true
	}
	return Figure{}, false
}
