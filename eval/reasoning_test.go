package eval

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/search/solve"
)

// sameGrey prefers the candidate whose first pixel is that of the first panel.
type sameGrey struct{}

func (sameGrey) LogScores(queries []solve.Query) (scores [][]float32, err error) {
	for _, q := range queries {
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
		"a/one/0_train.npz": 2, "a/one/1_test.npz": 7, "a/two/0_val.npz": 2, "a/two/1_test.npz": 2, "more/b/one/0.npz": 0,
	})
	a := []string{"a 75/4", "a, one 50/2", "a, two 100/2", "a, test split 50/2", "a, context blanked 25/4"}
	for folder, want := range map[string][]string{
		"a":     a,
		".":     append(a, "more/b 0/1", "more/b, one 0/1", "more/b, context blanked 0/1"),
		"a/two": {"two 100/2", "two, two 100/2", "two, test split 100/1", "two, context blanked 0/2"},
	} {
		sets, err := FindMatrices(filepath.Join(dir, folder))
		if err != nil {
			t.Fatal(err)
		}
		figures, err := measureMatrices(t.Context(), sameGrey{}, sets)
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
	sets, err := FindMatrices(writeMatrices(t, map[string]int{"0.npz": puzzle.NoAnswer}))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := sets[0].Accuracy(t.Context(), sameGrey{}); !strings.Contains(fmt.Sprint(err), "0.npz: has no answer") {
		t.Errorf("got %v", err)
	}
}
