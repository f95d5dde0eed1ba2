package eval

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/env/oddone"
	"github.com/gestalt/gestalt/env/pgm"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/env/svrt"
	"github.com/gestalt/gestalt/internal/textfile"
)

// A Dataset is a [Set] of one task, as it was found or generated.
type Dataset struct {
	Set
	Task puzzle.Task
	// Raven says that the problems are matrices of the RAVEN family, whose rules run along rows.
	Raven bool
}

// usualNames spells the names of folders, in lower case and without punctuation, as the papers do.
var usualNames = map[string]string{
	"raven": "RAVEN", "raven10000": "RAVEN", "iraven": "I-RAVEN", "ravenfair": "RAVEN-FAIR", "ravenf": "RAVEN-FAIR",
	"pgm": "PGM", "vap": "VAP", "g1set": "G1-set", "svrt": "SVRT",
}

// FindDatasets returns the datasets of every task in and below a folder. An
// odd-one-out dataset is one folder. Any other is a folder of configurations, or
// dir itself for files that lie in it. It keeps no list of their files.
func FindDatasets(dir string) (found []Dataset, err error) {
	for _, layout := range []puzzle.Task{puzzle.RPM, puzzle.OddOneOut, puzzle.SVRT} { // analogies lie as matrices do
		var folders []string
		for entry, err := range layout.Walk(dir) {
			if _, none := errors.AsType[puzzle.NoneError](err); none {
				break
			} else if err != nil {
				return nil, err
			}
			if folder := datasetFolder(dir, layout, entry); !slices.Contains(folders, folder) {
				folders, found = append(folders, folder), append(found, storedDataset(dir, folder, layout, entry))
			}
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s: no npz files, %s or SVRT pictures in or below this folder", dir, puzzle.AnswersFile)
	}
	for i, d := range found { // two folders, such as raven and RAVEN-10000, may have one usual name
		if slices.ContainsFunc(found[:i], func(earlier Dataset) bool { return earlier.Name == d.Name }) {
			found[i].Name = fmt.Sprintf("%s (%d)", d.Name, i+1)
		}
	}
	return found, nil
}

// datasetFolder returns the folder of an entry's dataset, relative to dir.
func datasetFolder(dir string, task puzzle.Task, entry puzzle.Entry) string {
	inside, _ := filepath.Rel(dir, entry.Path) // cannot fail: the path was joined to dir
	if task == puzzle.RPM || task == puzzle.Analogy {
		inside = filepath.Dir(inside)
	}
	if folder := filepath.Dir(inside); filepath.IsLocal(folder) {
		return folder
	}
	return "."
}

func storedDataset(dir, folder string, task puzzle.Task, first puzzle.Entry) Dataset {
	if task == puzzle.RPM {
		if _, err := puzzle.Analogy.Read(first.Path); err == nil {
			task = puzzle.Analogy
		}
	}
	set := Set{Entries: func(yield func(puzzle.Entry, error) bool) {
		for entry, err := range task.Walk(dir) {
			if (err != nil || datasetFolder(dir, task, entry) == folder) && !yield(entry, err) {
				return
			}
		}
	}}
	return Dataset{set.changed(datasetName(dir, folder, first), requireAnswer), task, task == puzzle.RPM && !first.IsPGM()}
}

// datasetName never lets the output of our generators pass for the real thing.
func datasetName(dir, folder string, first puzzle.Entry) string {
	name := filepath.ToSlash(folder)
	if absolute, err := filepath.Abs(dir); folder == "." && err == nil {
		name = filepath.Base(absolute)
	}
	for _, above := range []string{"..", filepath.Join("..", "..")} {
		about, _ := textfile.Read(filepath.Join(first.Path, above, "README.txt")) // a real dataset may have none
		if !bytes.Contains(about, []byte("gestalt data generate")) {
			continue
		} else if bytes.Contains(about, []byte("imitation")) {
			return name + " (imitation)"
		}
		return name + " (generated)"
	}
	return cmp.Or(usualNames[strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))], name)
}

// The generated problems of [Reasoning]: a hundred of each of RAVEN's configurations.
const (
	generatedProblems = 100 * int(raven.NumConfigs)
	generatedSeed     = 0
)

func generated(name string, task puzzle.Task, config func(i int) string, draw func(rng *rand.Rand, i int) puzzle.Problem) Dataset {
	return Dataset{Set: generate(name, generatedProblems, generatedSeed, config, draw).Set(), Task: task}
}

// imitations stand in for PGM and VAP, whose files are too large to have at hand.
func imitations() []Dataset {
	scheme := func(i int) pgm.Scheme { return []pgm.Scheme{pgm.Normal, pgm.Contrasting}[i%2] }
	return []Dataset{
		generated("PGM-style (imitation)", puzzle.RPM, func(int) string { return "neutral" },
			func(rng *rand.Rand, _ int) puzzle.Problem { return pgm.Matrix(rng).Draw() }),
		generated("VAP-style (imitation)", puzzle.Analogy, func(i int) string { return scheme(i).String() },
			func(rng *rand.Rand, i int) puzzle.Problem { return pgm.Analogy(rng, scheme(i)).Draw() }),
	}
}

// standIns are measured when there are no files.
func standIns() []Dataset {
	figures := func(i int) int { return 4 + i%2 }
	problem := func(i int) int { return 1 + i%svrt.NumProblems }
	return []Dataset{
		{GeneratedMatrices("generated I-RAVEN", raven.IRAVEN, generatedProblems, generatedSeed).Set(), puzzle.RPM, true},
		{GeneratedMatrices("generated RAVEN", raven.RAVEN, generatedProblems, generatedSeed).Set(), puzzle.RPM, true},
		generated("generated odd one out", puzzle.OddOneOut, func(i int) string { return fmt.Sprint(figures(i), " figures") },
			func(rng *rand.Rand, i int) puzzle.Problem { return oddone.Generate(rng, figures(i)).Draw() }),
		generated("generated SVRT", puzzle.SVRT, func(i int) string { return fmt.Sprint("problem ", problem(i)) },
			func(rng *rand.Rand, i int) puzzle.Problem { return svrt.Generate(rng, problem(i)).Draw() }),
	}
}
