package eval

import "github.com/gestalt/gestalt/env/puzzle"

// PublishedReasoning quotes Tables 1 and 2 of the UCGS paper. We did not measure
// these figures, so they have no count and no interval. Their PGM and VAP are the real ones.
func PublishedReasoning() (rows []Row) {
	derived := func(d puzzle.Derivation) Figure {
		return Figure{Name: "RAVEN, " + d.String(), Group: derivedGroup + "RAVEN"}
	}
	columns := []Figure{
		{Name: "RAVEN", Group: matricesGroup}, {Name: "PGM", Group: matricesGroup},
		derived(puzzle.O3ID), derived(puzzle.VAPID), derived(puzzle.SVRTID),
		{Name: "G1-set", Group: othersGroup}, {Name: "VAP", Group: othersGroup}, {Name: "SVRT", Group: othersGroup},
	}
	quote := func(source, model string, percents ...float64) {
		row := Row{Suite: "reasoning", Model: model + " (quoted, " + source + ")"}
		for i, percent := range percents {
			row.Figures = append(row.Figures, columns[i])
			row.Figures[i].Percent = percent
		}
		rows = append(rows, row)
	}
	quote("Table 1", "ANP + Mono", 6.0, 14.1, 11.9, 5.8, 51.9, 32.9, 30.7, 48.4)
	quote("Table 1", "ANP + OCL", 8.3, 12.3, 13.3, 8.5, 49.4, 29.3, 30.4, 49.8)
	quote("Table 1", "ANP + Patch", 10.5, 12.3, 11.7, 10.9, 49.8, 30.6, 30.9, 51.0)
	quote("Table 1", "TF + Mono", 11.2, 14.1, 13.6, 6.5, 56.4, 32.7, 30.2, 50.8)
	quote("Table 1", "TF + OCL", 7.4, 12.3, 12.7, 7.1, 49.6, 33.7, 30.6, 50.0)
	quote("Table 1", "TF + Patch", 21.0, 15.6, 35.8, 15.5, 71.8, 30.5, 27.1, 51.4)
	quote("Table 1", "UCGS-T", 64.6, 38.1, 33.6, 35.8, 84.6, 30.4, 28.8, 52.8)
	quote("Table 1", "GPT-4o on subsets", 12.6, 21.4, 30.4, 12.6, 40.8, 52.9, 29.3, 64.2)
	quote("Table 1", "UCGS-T on subsets", 60.9, 37.8, 32.7, 34.0, 85.9, 30.4, 30.1, 52.8)
	quote("Table 2", "PrAE", 13.6)
	quote("Table 2", "NVSA", 11.5)
	quote("Table 2", "GCA", 37.3, 31.7)
	quote("Table 2", "ALANS", 50.1)
	quote("Table 2", "RAISE", 54.5, 14.0)
	quote("Table 1", "Random guess", 12.5, 12.5, 11.1, 12.5, 50.0, 22.5, 25.0, 50.0)
	return rows
}
