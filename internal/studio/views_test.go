package studio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/env/datasets"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/eval/study"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/search/solve"
)

func encoded[T any](value T) string { return string(must.Have(json.Marshal(value))) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-5)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestComposeGivesTheLibrarysFigureAndItsSearch(t *testing.T) {
	s := open(t)
	c := ask[composition](s, s.post("/api/compose", `{"prompt": "zzyzx swan", "count": 2, "seed": 7}`))
	want := must.Have(s.Composer.Compose(t.Context(), "swan", 2, seeded(7)))[0]
	equal(t, "pieces", c.Figures[0].Pieces, want.Polygons(want.Final))
	equal(t, "unknown words", c.Unknown, []string{"zzyzx"})

	pinned := c.Figures[0].Pieces[:3]
	f := ask[composition](s, s.post("/api/compose", encoded(composeRequest{Prompt: "cat", Count: 1, Pinned: pinned}))).Figures[0]
	for _, m := range f.Moves {
		pinned = append(pinned, m.Pieces[m.Chosen])
	}
	equal(t, "the pinned pieces and the chosen candidates", pinned, f.Draft)

	s.expect(s.post("/api/compose", `{"prompt": "zzyzx", "count": 1}`), 400, "knows no word")
	s.expect(s.post("/api/compose", `{"prompt": "cat", "count": 9}`), 400, "figures is 9")
	s.expect(s.post("/api/compose", `{"prompt": "cat", "count": 1, "gumbel": -1}`), 400, "gumbel is -1")
	s.expect(s.post("/api/drawing/figure.html", encoded(f)), 400, "must end in .svg")
}

func TestSolveShowsEachKindAndItsWorkings(t *testing.T) {
	s := open(t)
	for _, task := range []puzzle.Task{puzzle.RPM, puzzle.Analogy, puzzle.OddOneOut, puzzle.SVRT} {
		p, fields := datasets.Sample(task, seeded(5)), []string{"task", task.String(), "seed", "5"}
		equal(t, "panels", ask[shownPuzzle](s, s.form("/api/puzzle", nil, fields...)), shownPuzzle{dataURLs(p.Context...), dataURLs(p.Candidates...)})
		got, want := ask[solution](s, s.form("/api/solve", nil, fields...)), must.Have(solve.Judge(s.solver, []puzzle.Problem{p}))[0]
		equal(t, "judgment", solve.Judgment{Answer: got.Answer, Scores: got.Scores}, want)
		equal(t, "drawn", got.Generated != "", task != puzzle.SVRT)
		equal(t, "trained", got.Trained, task == puzzle.RPM)

		w, given := got.Workings, len(p.Context)
		if task == puzzle.OddOneOut {
			given = len(p.Candidates) - 1
		}
		equal(t, "label and shapes", []int{got.Label, len(w.Codes), len(w.Codes[0]), len(w.Within), len(w.Within[0]), len(w.Across), len(w.Across[0])},
			[]int{p.Answer, len(p.Panels()), 16, given, 3, 3, given})
		for _, weights := range append(slices.Concat(w.Within...), w.Across...) {
			sum := 0.0
			for _, weight := range weights {
				sum += float64(weight)
			}
			if math.Abs(sum-1) > 1e-4 {
				t.Errorf("%s: attention sums to %v", task, sum)
			}
		}
	}
}

func TestAModelsRefusalStillMarksTheUser(t *testing.T) {
	s := open(t, func(s *site) { s.solver = refuser{} })
	got := ask[solution](s, s.form("/api/solve", nil, "task", "odd"))
	equal(t, "solution", got, solution{Label: datasets.Sample(puzzle.OddOneOut, seeded(1)).Answer, Refusal: solve.ErrUnsupported.Error()})
}

type refuser struct{ solve.Network }

func (refuser) LogScores([]solve.Query) ([][]float32, error) { return nil, solve.ErrUnsupported }

func TestUploadsAreReadAsFilesAndFolders(t *testing.T) {
	s, scratch := open(t), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	p, pictures := datasets.Sample(puzzle.RPM, seeded(1)), map[string][]byte{}
	for i, panel := range p.Panels() {
		var file bytes.Buffer
		check(png.Encode(&file, panel))
		pictures[fmt.Sprint("../", i, ".png")] = file.Bytes()
	}
	var npz bytes.Buffer
	check(p.WriteNPZ(&npz))
	whole := ask[solution](s, s.form("/api/solve", map[string][]byte{"a.npz": npz.Bytes()}, "task", "rpm"))
	loose := ask[solution](s, s.form("/api/solve", pictures, "task", "rpm"))
	equal(t, "scores", loose.Scores, whole.Scores)
	equal(t, "labels", []int{whole.Label, loose.Label}, []int{p.Answer, puzzle.NoAnswer})

	equal(t, "error", s.expect(s.form("/api/puzzle", map[string][]byte{"cut.npz": npz.Bytes()[:500]}, "task", "rpm"), 400, ""), "cut.npz: not an npz file, or a truncated one\n")
	s.expect(s.form("/api/puzzle", pictures, "task", "svrt"), 400, "the upload: found 16")
	s.expect(s.form("/api/puzzle", map[string][]byte{"..": nil}, "task", "rpm"), 400, "cannot store")
	equal(t, "files left behind", len(must.Have(os.ReadDir(scratch))), 0)
}

func TestLayersServesTheTensorsOfRecentTraces(t *testing.T) {
	s := open(t)
	trace := func() string {
		return ask[struct{ ID string }](s, s.form("/api/trace", nil, "model", "solver", "task", "odd")).ID
	}
	tensor := "/api/trace/" + trace() + "/%s?layer=patch_encoder.blocks.0.cross&tensor=%s"
	got := ask[summary](s, s.get(fmt.Sprintf(tensor, "json", "attention")))
	equal(t, "heads, queries and keys", got.Shape[1:], []int{2, 3, 16})
	equal(t, "mean attention", got.Mean, 1.0/16)
	s.expect(s.get(fmt.Sprintf(tensor, "png", "gradient")), 200, "\x89PNG")
	s.expect(s.get(fmt.Sprintf(tensor, "npy", "output")), 200, "\x93NUMPY")
	s.expect(s.get(fmt.Sprintf(tensor, "png", "absent")), 400, "has no tensor")
	for range keptTraces {
		trace()
	}
	s.expect(s.get(fmt.Sprintf(tensor, "png", "output")), 410, "trace the model again")
	s.expect(s.form("/api/trace", nil, "model", s.options.Solver), 404, "there is no model")
}

// addRun writes a run whose loss falls from a given height.
func (s *site) addRun(name string, loss float64) (folder string) {
	var picture bytes.Buffer
	check(datasets.Sample(puzzle.OddOneOut, seeded(1)).WriteStrip(&picture))
	s.write(name, "samples.png", picture.String())
	s.write(name, "run.toml", "version = 1\nrecipe = 'toy'\n")
	for step := 1; step <= 2; step++ {
		folder = s.log(name, step, loss/float64(step))
	}
	return folder
}

func (s *site) log(name string, step int, loss float64) (folder string) {
	return s.write(name, "metrics.jsonl", fmt.Sprintf(`{"stage":"fit","step":%d,"split":"train","metrics":{"loss":%g}}`+"\n", step, loss))
}

func TestRunsAreFollowedAndNothingElseIsServed(t *testing.T) {
	s := open(t)
	s.expect(s.get("/api/runs"), 200, "[]")
	folder := s.addRun("first", 8)
	equal(t, "runs", ask[[]string](s, s.get("/api/runs")), []string{folder})
	name := "?name=" + url.QueryEscape(folder)
	s.log("first", 3, 1)
	s.write("first", "metrics.jsonl", `{"stage":"fi`)
	equal(t, "losses", ask[shownRun](s, s.get("/api/run"+name)).Curves[0].Values, []float64{8, 4, 1})

	check(os.Symlink(filepath.Join(s.write("private", "notes.png", "text"), "notes.png"), filepath.Join(folder, "link.png")))
	s.expect(s.get("/api/run/picture"+name+"&file=samples.png"), 200, "\x89PNG")
	for _, rest := range []string{"&file=run.toml", "&file=../private/notes.png", "&file=link.png", "/../private&file=notes.png"} {
		s.expect(s.get("/api/run/picture"+name+rest), 404, " no ")
	}
}

func TestTheStudyIsBlind(t *testing.T) {
	bare := open(t)
	bare.expect(bare.get("/api/study"), 200, "null")
	bare.expect(bare.post("/api/study", `{"participant": "p1"}`), 404, "--data")

	s := open(t, withStudy)
	if trial := s.expect(s.post("/api/study", `{"participant": "p1"}`), 200, `"number":1`); strings.Contains(trial, "generated") || strings.Contains(trial, "source") {
		t.Errorf("the trial tells too much: %s", trial)
	}
	const answer = `{"participant": "p1", "trial": 1, "side": "left"}`
	s.expect(s.post("/api/study", answer), 200, `"number":2`)
	s.expect(s.post("/api/study", answer), 400, "trial 1 is not open")
	equal(t, "answers", ask[study.Results](s, s.get("/api/study")).Pooled.N, 1)
}
