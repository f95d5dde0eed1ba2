package solve

import (
	"fmt"
	"iter"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/kernels"
)

// An Outcome is what became of one of many problems.
type Outcome struct {
	Judgment
	Label int   // the problem's own answer, or puzzle.NoAnswer
	Err   error // names the problem; if it is set, nothing else is
}

// problemsPerThread keeps the cores busy between yields, and the first answer prompt.
const problemsPerThread = 8

// Each loads and solves the named problems on all cores, and yields each index and
// outcome in order. One that fails does not stop the rest. A core holds one
// problem at a time, so memory does not grow with their number.
//
// Load must name the problem in its errors, as [puzzle.Read] does.
func Each(estimator Estimator, names []string, load func(i int) (puzzle.Problem, error)) iter.Seq2[int, Outcome] {
	one := func(i int) Outcome {
		problem, err := load(i)
		if err != nil {
			return Outcome{Err: err}
		}
		judgments, err := Judge(estimator, []puzzle.Problem{problem})
		if err != nil {
			return Outcome{Err: fmt.Errorf("%s: %w", names[i], err)}
		}
		return Outcome{Judgment: judgments[0], Label: problem.Answer}
	}
	return func(yield func(int, Outcome) bool) {
		window := make([]Outcome, problemsPerThread*kernels.Threads())
		for first := 0; first < len(names); first += len(window) {
			outcomes := window[:min(len(window), len(names)-first)]
			kernels.Parallel(len(outcomes), func(i int) { outcomes[i] = one(first + i) })
			for i, outcome := range outcomes {
				if !yield(first+i, outcome) {
					return
				}
			}
		}
	}
}

// Files is [Each] on the files or folders that [puzzle.Task.Read] takes.
func Files(estimator Estimator, task puzzle.Task, paths []string) iter.Seq2[int, Outcome] {
	return Each(estimator, paths, func(i int) (puzzle.Problem, error) { return task.Read(paths[i]) })
}
