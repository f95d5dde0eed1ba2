package solve

import (
	"fmt"
	"iter"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/kernels"
)

// An Outcome is what became of one of many problems.
type Outcome struct {
	puzzle.File
	Judgment
	Label int   // the problem's own answer, or puzzle.NoAnswer
	Err   error // names the problem; if it is set, there is no judgment
}

// problemsPerThread keeps the cores busy between yields, and the first answer prompt.
const problemsPerThread = 8

// Each loads and solves problems on all cores, and yields their outcomes in
// order. One that fails does not stop the rest. It reads only a few entries
// ahead, so memory does not grow with their number.
//
// An entry's Load must name the problem in its errors, as [puzzle.Read] does.
func Each(estimator Estimator, entries iter.Seq2[puzzle.Entry, error]) iter.Seq[Outcome] {
	return func(yield func(Outcome) bool) {
		var window []puzzle.Entry
		flush := func() bool {
			outcomes := make([]Outcome, len(window))
			kernels.Parallel(len(window), func(i int) { outcomes[i] = attempt(estimator, window[i]) })
			window = window[:0]
			for _, outcome := range outcomes {
				if !yield(outcome) {
					return false
				}
			}
			return true
		}
		for entry, err := range entries {
			if err != nil {
				entry.Load = func() (puzzle.Problem, error) { return puzzle.Problem{}, err }
			}
			if window = append(window, entry); len(window) == problemsPerThread*kernels.Threads() && !flush() {
				return
			}
		}
		flush()
	}
}

func attempt(estimator Estimator, entry puzzle.Entry) Outcome {
	problem, err := entry.Load()
	if err != nil {
		return Outcome{File: entry.File, Err: err}
	}
	judgments, err := Judge(estimator, []puzzle.Problem{problem})
	if err != nil {
		return Outcome{File: entry.File, Err: fmt.Errorf("%s: %w", entry.Path, err)}
	}
	return Outcome{File: entry.File, Judgment: judgments[0], Label: problem.Answer}
}

// Files is [Each] on some paths, and a reader such as [puzzle.Task.Read].
func Files(estimator Estimator, read func(path string) (puzzle.Problem, error), paths []string) iter.Seq[Outcome] {
	return Each(estimator, func(yield func(puzzle.Entry, error) bool) {
		for _, path := range paths {
			if !yield(puzzle.Entry{File: puzzle.File{Path: path}, Load: func() (puzzle.Problem, error) { return read(path) }}, nil) {
				return
			}
		}
	})
}
