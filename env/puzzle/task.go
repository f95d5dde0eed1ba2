package puzzle

import "fmt"

// A Task is a kind of problem. It says what the panels of a [Problem] mean.
type Task uint8

const (
	// RPM is a Raven's matrix: the context is the first eight panels of a 3×3
	// grid, and one candidate completes it.
	RPM Task = iota
	// Analogy has a row of three panels and the first two of another row as its
	// context. One candidate gives the second row the relation of the first.
	Analogy
	// OddOneOut has no context. One candidate lacks what the others share.
	OddOneOut
	// SVRT has pictures of one class as its context. One of the two candidates
	// is of that class too.
	SVRT
)

// The panel counts of each task, as files and folders hold them.
const (
	MatrixContext, MatrixCandidates   = 8, 8
	AnalogyContext, AnalogyCandidates = 5, 4
	SVRTContext, SVRTCandidates       = 8, 2
	MinFigures, MaxFigures            = 3, 9 // of an odd-one-out problem
)

var tasks = [...]struct {
	name, noun   string
	files        string // what a dataset consists of
	context      int
	fewest, most int // candidates
}{
	RPM:       {"rpm", "a Raven's matrix", "npz files", MatrixContext, MatrixCandidates, MatrixCandidates},
	Analogy:   {"analogy", "an analogy", "npz files", AnalogyContext, AnalogyCandidates, AnalogyCandidates},
	OddOneOut: {"odd", "an odd-one-out problem", AnswersFile, 0, MinFigures, MaxFigures},
	SVRT:      {"svrt", "an SVRT episode", "sample_0_* or class_0 pictures", SVRTContext, SVRTCandidates, SVRTCandidates},
}

// String returns "rpm", "analogy", "odd" or "svrt".
func (t Task) String() string { return tasks[t].name }

// UnmarshalText is the inverse of [Task.String], for flags and configuration files.
func (t *Task) UnmarshalText(name []byte) error {
	for i, task := range tasks {
		if task.name == string(name) {
			*t = Task(i)
			return nil
		}
	}
	return fmt.Errorf("unknown task %q: want rpm, analogy, odd or svrt", name)
}

// Require returns an error that names both tasks, unless t is the one wanted.
func (t Task) Require(want Task) error {
	if t == want {
		return nil
	}
	return fmt.Errorf("is %s (task %s), not %s (task %s)", tasks[t].noun, t, tasks[want].noun, want)
}

// holds reports whether a stored problem of the task can have so many panels.
func (t Task) holds(panels int) bool {
	candidates := panels - tasks[t].context
	return tasks[t].fewest <= candidates && candidates <= tasks[t].most
}

// layout says in words what holds accepts.
func (t Task) layout() string {
	task := tasks[t]
	if task.context == 0 {
		return fmt.Sprintf("%d to %d figures for %s", task.fewest, task.most, task.noun)
	}
	return fmt.Sprintf("%d of context and then %d candidates for %s", task.context, task.most, task.noun)
}
