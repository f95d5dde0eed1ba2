package datasets

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"
	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env/oddone"
	"github.com/gestalt/gestalt/env/pgm"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/internal/must"
)

func generated(t *testing.T, o Options) string {
	dir := filepath.Join(t.TempDir(), "new")
	must.Succeed(t, Generate(t.Context(), dir, o))
	return dir
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must.Succeed(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}

func TestFilesReadBackAsGenerated(t *testing.T) {
	rng := func() *rand.Rand { return rand.New(rand.NewPCG(5, streams+1)) }
	for set, want := range map[Set]struct {
		path    string
		problem puzzle.Problem
	}{
		RAVEN:     {"distribute_four/RAVEN_0_train.npz", raven.Generate(rng(), raven.Grid2x2, raven.RAVEN).Draw()},
		IRAVEN:    {"distribute_four/RAVEN_0_train.npz", raven.Generate(rng(), raven.Grid2x2, raven.IRAVEN).Draw()},
		RAVENFair: {"distribute_four/RAVEN_0_train.npz", raven.Generate(rng(), raven.Grid2x2, raven.RAVENFair).Draw()},
		PGM:       {"neutral/PGM_neutral_train_1.npz", pgm.Matrix(rng()).Draw()},
		VAP:       {"neutral/analogy_neutral_train_normal_1.npz", pgm.Analogy(rng(), pgm.Normal).Draw()},
		OddOneOut: {"0001.png", oddone.Generate(rng(), 5).Draw()},
	} {
		dir, got := generated(t, Options{Set: set, Count: 2, Seed: 5}), puzzle.Problem{}
		for entry, err := range want.problem.Task.Walk(dir) {
			if must.Succeed(t, err); entry.Path == filepath.Join(dir, want.path) {
				got, err = entry.Load()
				must.Succeed(t, err)
			}
		}
		if got.Answer != want.problem.Answer || len(got.Context) != len(want.problem.Context) ||
			!cmp.Equal(got.Panels(), want.problem.Panels(), cmp.Comparer(slices.Equal[[]uint8])) {
			t.Errorf("%s: %s is missing or differs from what was generated", set, want.path)
		}
	}
}

func TestSVRTReadsBackAsEpisodes(t *testing.T) {
	dir, episodes := generated(t, Options{Set: SVRT, Count: 23 * 2 * 9}), 0
	for entry, err := range puzzle.SVRT.Walk(dir) {
		must.Succeed(t, err)
		_, err = entry.Load()
		must.Succeed(t, err)
		episodes++
	}
	if _, err := os.Stat(filepath.Join(dir, "results_problem_23", "sample_1_0008.png")); err != nil || episodes != 23 {
		t.Errorf("%d episodes, %v", episodes, err)
	}
}

func TestAnnotations(t *testing.T) {
	flags := func(path, name string) (values []uint8) {
		file, err := npz.Open(path)
		must.Succeed(t, err)
		defer file.Close()
		must.Succeed(t, file.Read(name+".npy", &values))
		return values
	}
	path := filepath.Join(generated(t, Options{Set: RAVEN, Count: 1}), "center_single/RAVEN_0_train.npz")
	table, nodes := flags(path, "meta_matrix"), flags(path, "meta_structure")
	if !slices.Equal(table[:9], []uint8{1, 0, 0, 0, 1, 1, 0, 0, 0}) || table[9+6] != 1 || slices.Max(table[4*9:]) != 0 ||
		!slices.Equal(nodes, []uint8{0: 1, 10: 1, 11: 1, 20: 0}) {
		t.Errorf("meta_matrix %v, meta_structure %v", table, nodes)
	}

	problem := pgm.Matrix(rand.New(rand.NewPCG(1, 1)))
	problem.Rules = []pgm.Rule{{Attribute: pgm.LineType, Relation: pgm.XOR}, {Attribute: pgm.ShapeSize, Relation: pgm.Progression}}
	file, err := os.Create(path)
	must.Succeed(t, err)
	must.Succeed(t, errors.Join(problem.WriteNPZ(file), file.Close()))
	table, union := flags(path, "relation_structure_encoded"), flags(path, "meta_target")
	if !slices.Equal(table, []uint8{1: 1, 6: 1, 8: 1, 12: 1, 17: 1, 19: 1, 47: 0}) || !slices.Equal(union, []uint8{1, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0}) {
		t.Errorf("relation_structure_encoded %v, meta_target %v", table, union)
	}
}

func TestTheSeedAloneDecidesTheBytes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for set := range sets {
		files := func(seed uint64, cores int) map[string]string {
			runtime.GOMAXPROCS(cores)
			files := contents(t, generated(t, Options{Set: set, Count: 2, Seed: seed}))
			if imitation := set == PGM || set == VAP; strings.Contains(files["README.txt"], "imitation") != imitation {
				t.Errorf("%s: README.txt is %q", set, files["README.txt"])
			}
			delete(files, "README.txt")
			return files
		}
		if first := files(1, 1); !cmp.Equal(first, files(1, 3)) || cmp.Equal(first, files(2, 1)) {
			t.Errorf("%s: the files do not follow the seed", set)
		}
	}
}

func TestRefusals(t *testing.T) {
	dir := generated(t, Options{Set: OddOneOut, Count: 1})
	before := contents(t, dir)
	for cause, o := range map[string]Options{
		"is not empty": {Set: OddOneOut, Count: 1, Seed: 1}, "unknown set": {Set: "mnist", Count: 1},
		"generate 0": {Set: PGM}, "the limit is": {Set: PGM, Count: MaxCount + 1},
	} {
		if err := Generate(t.Context(), dir, o); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	if !cmp.Equal(before, contents(t, dir)) {
		t.Error("a refusal changed the folder")
	}
}

func TestCancellingLeavesNoReadme(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir := t.TempDir()
	err := Generate(ctx, dir, Options{Set: OddOneOut, Count: 10_000, Progress: cancel})
	if files := contents(t, dir); !errors.Is(err, context.Canceled) || files["README.txt"] != "" || len(files) > runtime.GOMAXPROCS(0) {
		t.Errorf("got %v and %d files", err, len(files))
	}
}
