package contrastive

import "slices"

// Absent marks a position whose panel is not given.
const Absent = -1

// lineLength is the number of panels in a row or a column.
const lineLength = 3

// A Gap is a puzzle with one panel to predict.
//
// If its positions make two or more rows of three, the predictor looks for rules
// along the rows, and if they make three, along the columns too. Whatever their
// number, it also sees the given panels as a set.
type Gap struct {
	// Panels holds, for each position in reading order, an index into a table of
	// concepts, or Absent. At least one panel besides the missing one must be given.
	Panels  []int
	Missing int // the position to predict; whatever Panels holds there is not read
	// RowsOnly hides the columns, so that training can teach the rows to stand alone.
	RowsOnly bool
}

func (g Gap) given() (panels []int) {
	for position, panel := range g.Panels {
		if position != g.Missing && panel != Absent {
			panels = append(panels, panel)
		}
	}
	return panels
}

// RowMates returns the other two panels in the missing one's row, or nil if there are no such two.
func (g Gap) RowMates() []int { return g.lines(false).mates }

// lines is a gap as seen along its rows, or along its columns.
type lines struct {
	place int      // of the missing panel in its own line
	mates []int    // the other two panels of that line
	whole [][3]int // the complete lines, each with its panel at that place moved to the end
}

// lines returns no whole lines if the gap cannot be seen that way.
func (g Gap) lines(columns bool) lines {
	count := len(g.Panels) / lineLength
	if len(g.Panels)%lineLength != 0 || columns && (count != lineLength || g.RowsOnly) {
		return lines{}
	}
	own, place, across, along := g.Missing/lineLength, g.Missing%lineLength, lineLength, 1
	if columns {
		own, place, across, along = place, own, along, across
	}
	l := lines{place: place}
	for i := range count {
		var line [3]int
		for j, at := range [...][3]int{{1, 2, 0}, {0, 2, 1}, {0, 1, 2}}[place] {
			line[j] = g.Panels[i*across+at*along]
		}
		if i == own {
			l.mates = line[:2]
		} else if !slices.Contains(line[:], Absent) {
			l.whole = append(l.whole, line)
		}
	}
	if slices.Contains(l.mates, Absent) {
		return lines{}
	}
	return l
}
