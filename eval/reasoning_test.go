package eval

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env/datasets"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/search/solve"
)

// sameGrey prefers the candidate whose first pixel is that of the first panel. It takes only matrices.
type sameGrey struct{}

func (sameGrey) LogScores(queries []solve.Query) (scores [][]float32, err error) {
	for _, q := range queries {
		if q.Missing != 8 || len(q.Candidates) != 8 {
			return nil, solve.ErrUnsupported
		}
		row := make([]float32, len(q.Candidates))
		for i, candidate := range q.Candidates {
			gap := float32(candidate.Pix[0]) - float32(q.Context[0].Pix[0])
			row[i] = -gap * gap
		}
		scores = append(scores, row)
	}
	return scores, nil
}

// writeMatrices stores problems in which sameGrey chooses candidate 2, or 7 if
// it is shown white paper, each with the given label.
func writeMatrices(t *testing.T, labels map[string]int) (dir string) {
	var panels []*image.Gray
	for _, grey := range []uint8{2, 2, 2, 2, 2, 2, 2, 2, 0, 1, 2, 3, 4, 5, 6, 7} {
		panels = append(panels, &image.Gray{Pix: []uint8{grey}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
	}
	dir = filepath.Join(t.TempDir(), "data")
	for name, label := range labels {
		var file bytes.Buffer
		path := filepath.Join(dir, name)
		for _, err := range []error{
			puzzle.Problem{Context: panels[:8], Candidates: panels[8:], Answer: label}.WriteNPZ(&file),
			os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Bytes(), 0o666),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func TestAccuracyByDatasetAndConfiguration(t *testing.T) {
	dir := writeMatrices(t, map[string]int{
		"a/one/0_train.npz": 2, "a/one/1_test.npz": 7, "a/two/0_val.npz": 2, "a/two/1_test.npz": 2, "more/RAVEN_fair/one/0.npz": 0,
	})
	a := []string{"a 75/4", "a, context blanked 25/4", "a, test split 50/2", "a, one 50/2", "a, two 100/2"}
	for folder, want := range map[string][]string{
		"a":     a,
		"a/two": {"two 100/2", "two, context blanked 0/2", "two, test split 100/1", "two, two 100/2"},
		"more":  {"RAVEN-FAIR 0/1", "RAVEN-FAIR, context blanked 0/1", "RAVEN-FAIR, one 0/1"},
	} {
		sets, err := FindDatasets(filepath.Join(dir, folder))
		if err != nil {
			t.Fatal(err)
		}
		figures, err := measureDatasets(t.Context(), sameGrey{}, sets, io.Discard)
		var got []string
		for _, f := range figures {
			got = append(got, fmt.Sprintf("%s %v/%d", f.Name, f.Percent, f.N))
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Error(folder, diff, err)
		}
	}
}

func TestAccuracyNeedsAnswers(t *testing.T) {
	sets, err := FindDatasets(writeMatrices(t, map[string]int{"0.npz": puzzle.NoAnswer}))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := sets[0].Accuracy(t.Context(), sameGrey{}); !strings.Contains(fmt.Sprint(err), "0.npz: has no answer") {
		t.Errorf("got %v", err)
	}
}

func TestEveryKindOfDatasetIsFoundAndNamed(t *testing.T) {
	dir := t.TempDir()
	for set, count := range map[datasets.Set]int{"iraven": 2, "pgm": 2, "vap": 2, "odd": 2, "svrt": 414} {
		if err := datasets.Generate(t.Context(), filepath.Join(dir, string(set)), datasets.Options{Set: set, Count: count}); err != nil {
			t.Fatal(err)
		}
	}
	for folder, want := range map[string][]string{
		".": {"iraven (generated): rpm true", "pgm (imitation): rpm false", "vap (imitation): analogy false", "odd (generated): odd false", "svrt (generated): svrt false"},

		"pgm/neutral":            {"neutral (imitation): rpm false"},
		"odd":                    {"odd (generated): odd false"},
		"svrt/results_problem_1": {"results_problem_1 (generated): svrt false"},
	} {
		found, err := FindDatasets(filepath.Join(dir, folder))
		var got []string
		for _, d := range found {
			got = append(got, fmt.Sprintf("%s: %v %v", d.Name, d.Task, d.Raven))
			if _, err := d.Accuracy(t.Context(), indifferent{}); err != nil {
				t.Error(err)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Error(folder, diff, err)
		}
	}
}

// indifferent gives every panel one score, and says that it trained on analogies.
type indifferent struct{}

func (indifferent) TrainedOn() []puzzle.Task { return []puzzle.Task{puzzle.RPM, puzzle.Analogy} }

func (indifferent) LogScores(queries []solve.Query) (scores [][]float32, err error) {
	for _, q := range queries {
		scores = append(scores, make([]float32, len(q.Candidates)))
	}
	return scores, nil
}

func TestTableMarksWhatIsQuotedOrNotZeroShot(t *testing.T) {
	found, err := FindDatasets(writeMatrices(t, map[string]int{"raven/one/0.npz": 2}))
	if err != nil {
		t.Fatal(err)
	}
	var progress, table strings.Builder
	figures, err := measureDatasets(t.Context(), indifferent{}, found, &progress)
	if !strings.HasPrefix(progress.String(), "measured 1/5: RAVEN\nmeasured 2/5: RAVEN, O3-ID\n") {
		t.Errorf("the progress was %q", &progress)
	}
	if err := errors.Join(err, WriteGroups(&table, "Accuracy, %", append([]Row{{Model: "ours", Figures: figures}}, PublishedReasoning()...))); err != nil {
		t.Fatal(err)
	}
	const measured = ` +[0-9.]+ \([0-9.–]+\)`
	for _, want := range []string{
		`RAVEN, O3-ID +RAVEN, VAP-ID +RAVEN, SVRT-ID\n +n = 1 +n = 1 +n = 1\nours` + measured + measured + " †" + measured + `\n`,
		`UCGS-T \(quoted, Table 1\) +33.6 +35.8 +84.6\n`, `RAISE \(quoted, Table 2\) +54.5 +14.0\n`, "† Not zero-shot",
	} {
		if !regexp.MustCompile(want).MatchString(table.String()) {
			t.Errorf("no %s in\n%s", want, &table)
		}
	}
}
