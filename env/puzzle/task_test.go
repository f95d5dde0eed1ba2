package puzzle

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/internal/testenv"
)

// dots returns panels of one pixel each.
func dots(greys ...uint8) (panels []*image.Gray) {
	for _, grey := range greys {
		panels = append(panels, &image.Gray{Pix: []uint8{grey}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
	}
	return panels
}

func loadAll(task Task, dir string) (problems []Problem, err error) {
	for entry, err := range task.Walk(dir) {
		if err != nil {
			return nil, err
		}
		p, err := entry.Load()
		if err != nil {
			return nil, err
		}
		problems = append(problems, p)
	}
	return problems, nil
}

func wantProblems(t *testing.T, task Task, dir string, want ...Problem) {
	t.Helper()
	got, err := loadAll(task, dir)
	must.Succeed(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTaskNames(t *testing.T) {
	var task Task
	for want, name := range []string{"rpm", "analogy", "odd", "svrt"} {
		if must.Succeed(t, task.UnmarshalText([]byte(name))); task != Task(want) || task.String() != name {
			t.Errorf("%s is task %d, %s", name, task, task)
		}
	}
	wantError(t, task.UnmarshalText([]byte("sudoku")), "sudoku", "want rpm, analogy")
}

func TestFoldersOfEachTask(t *testing.T) {
	for _, want := range []Problem{
		{Analogy, dots(1, 2, 3, 4, 5), dots(6, 7, 8, 9), NoAnswer},
		{OddOneOut, []*image.Gray{}, dots(1, 2, 3, 4), NoAnswer},
		{SVRT, dots(1, 2, 3, 4, 5, 6, 7, 8), dots(9, 10), NoAnswer},
	} {
		dir := t.TempDir()
		for i, panel := range want.Panels() {
			save(t, dir, fmt.Sprint(i+1, ".png"), pngFile(t, panel))
		}
		got, err := want.Task.Read(dir)
		must.Succeed(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		_, err = Read(dir)
		wantError(t, err, dir, "8 candidates for a Raven's matrix")
		_, err = want.Task.Read(sampleFolder(t))
		wantError(t, err, "found 16", tasks[want.Task].noun)
	}
}

func TestAnalogyFiles(t *testing.T) {
	dir, pixels := t.TempDir(), npyFile("<i8", "False", "1, 1, 9", []int64{1, 2, 3, 4, 5, 6, 7, 8, 9})
	path := save(t, dir, "analogy_interpolation_test_lbc_1.npz", npzFile(t, pixels, npyFile("<i8", "False", "", []int64{3})))
	wantProblems(t, Analogy, dir, Problem{Analogy, dots(1, 2, 3, 4, 5), dots(6, 7, 8, 9), 3})
	_, err := Read(path)
	wantError(t, err, path, "is an analogy (task analogy), not a Raven's matrix (task rpm)")
	_, err = SVRT.Read(path)
	wantError(t, err, path, "not a folder")
	_, err = OddOneOut.Read(path)
	wantError(t, err, path, "not a PNG")
	_, err = Analogy.Read(save(t, dir, filepath.Base(path), npzFile(t, pixels, npyFile("<i8", "False", "", []int64{4}))))
	wantError(t, err, path, "4 is not a candidate from 0 to 3")
}

func TestStrips(t *testing.T) {
	dir, want := t.TempDir(), Problem{OddOneOut, []*image.Gray{}, dots(0, 255, 63, 254), 3}
	var file bytes.Buffer
	must.Succeed(t, want.WriteStrip(&file))
	strip := save(t, dir, "0000.png", file.Bytes())
	_, err := loadAll(OddOneOut, dir)
	wantError(t, err, dir, "no answers.csv")
	labels := save(t, dir, AnswersFile, []byte("3\r\n"))
	wantProblems(t, OddOneOut, dir, want)
	for _, text := range []string{"answer\r3\r", "sep=;\n\"3\";\n;\n", "3.000000000000000000e+00\n"} {
		save(t, dir, AnswersFile, []byte(text))
		wantProblems(t, OddOneOut, dir, want)
	}
	for text, fault := range map[string][2]string{
		"4": {strip, "has 4 figures"}, "1\n2": {labels, "2 answers for 1 pictures"},
		"\n-1": {labels, "line 2"}, "n/a": {labels, `"n/a" is not`}, "1,5": {labels, `"1,5" is not`},
		strings.Repeat("0\n", 1000): {labels, "too long"},
	} {
		save(t, dir, AnswersFile, []byte(text))
		_, err = loadAll(OddOneOut, dir)
		wantError(t, err, fault[0], fault[1])
	}
	_, err = OddOneOut.Read(save(t, dir, "0000.png", pngFile(t, image.NewGray(image.Rect(0, 0, 9, 2)))))
	wantError(t, err, strip, "9×2 is not a row of squares")
}

func TestEpisodes(t *testing.T) {
	for _, layout := range []string{"results_problem_1/sample_%d_%04d.png", "problem_01/class_%d/img_%07d.png"} {
		dir := t.TempDir()
		for i := range 2 * 28 {
			class, k := i%2, i/2
			if save(t, dir, fmt.Sprintf(layout, class, k), pngFile(t, dots(uint8(100*class + k))[0])); i == 4 {
				_, err := loadAll(SVRT, dir)
				wantError(t, err, dir, "3 pictures of class 0 and 2 of class 1")
			}
		}
		wantProblems(t, SVRT, dir,
			Problem{SVRT, dots(0, 1, 2, 3, 4, 5, 6, 7), dots(8, 100), 0},
			Problem{SVRT, dots(109, 110, 111, 112, 113, 114, 115, 116), dots(117, 9), 0},
			Problem{SVRT, dots(18, 19, 20, 21, 22, 23, 24, 25), dots(118, 26), 1})
	}
}

func TestWalkHoldsFewNames(t *testing.T) {
	const files = 4000 // whose names come to 800 kB
	dir := t.TempDir()
	original := save(t, dir, "original", nil)
	for i := range files {
		must.Succeed(t, os.Link(original, filepath.Join(dir, fmt.Sprintf("%0200d.npz", i))))
	}
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, seen := heap(), 0
	for _, err := range RPM.Walk(dir) {
		must.Succeed(t, err)
		if seen++; seen%1000 == 1 && heap()-before > 200_000 {
			t.Errorf("%d bytes are held after %d files", heap()-before, seen)
		}
	}
	if seen != files {
		t.Errorf("walked %d files of %d", seen, files)
	}
}

func TestRealG1SetAndSVRT(t *testing.T) {
	entries := func(task Task, dataset string) (all []Entry) {
		for entry, err := range task.Walk(testenv.Data(t, dataset)) {
			must.Succeed(t, err)
			all = append(all, entry)
		}
		return all
	}
	strips, episodes := entries(OddOneOut, "avr/g1set"), entries(SVRT, "avr/svrt")
	first, err := strips[0].Load()
	must.Succeed(t, err)
	last, err := strips[len(strips)-1].Load()
	must.Succeed(t, err)
	odd := first.Candidates[first.Answer] // a black square on a transparent ground
	got := []int{len(strips), len(episodes), len(first.Candidates), len(last.Candidates), first.Answer, int(odd.GrayAt(0, 0).Y), int(odd.GrayAt(50, 50).Y)}
	if want := []int{500, 253, 4, 5, 1, 255, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
