package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

// enterPuzzles moves to a folder that holds one unlabelled problem, as a.npz and
// as the folder "panels", a truncated file, and an untrained UCGS-T.
func enterPuzzles(t *testing.T) {
	t.Chdir(t.TempDir())
	rng := rand.New(rand.NewPCG(1, 2))
	problem := raven.Generate(rng, raven.Center, raven.IRAVEN).Draw()
	problem.Answer = puzzle.NoAnswer

	scope, config := nn.NewScope(tensor.CPU{}, rng), ucgs.Config{Concepts: 1, Positions: 9,
		Transformer: nn.TransformerConfig{Layers: 1, Width: 2, Heads: 1, Hidden: 2},
		Tokenizer:   vqvae.Config{Side: 16, Channels: 1, Halvings: 3, Width: 2, Hidden: 1, Quantizer: nn.QuantizerConfig{Codes: 2, Width: 1}}}
	ucgs.New(scope, config)
	model, err := nn.NewModelArchive(ucgs.Kind, config, scope.Params())

	err = errors.Join(err, atomicfile.Write("ucgs.safetensors", model.Write), atomicfile.Write("a.npz", problem.WriteNPZ),
		atomicfile.Write("cut.npz", problem.WriteNPZ), os.Truncate("cut.npz", 500), os.Mkdir("panels", 0o777))
	for i, panel := range problem.Panels() {
		err = errors.Join(err, atomicfile.Write(filepath.Join("panels", fmt.Sprint(i, ".png")), func(w io.Writer) error { return png.Encode(w, panel) }))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestSolveAnswersAroundBadFiles(t *testing.T) {
	enterPuzzles(t)
	alone := decoded[solution](t, gestalt(t, "solve", "--json", "a.npz"))[0]
	if len(alone.Scores) != puzzle.MatrixCandidates || alone.Scores[alone.Answer] != slices.Max(alone.Scores) {
		t.Errorf("the answer is not the best of eight: %v", alone)
	}
	scores, _ := json.Marshal(alone.Scores)
	line := func(file string) string {
		return fmt.Sprintf(`{"file":%q,"answer":%d,"scores":%s}`+"\n", file, alone.Answer, scores)
	}
	want := outcome{line("a.npz") + line("panels"), "gestalt: cut.npz: not an npz file, or a truncated one\n", 1}
	if got := gestalt(t, "solve", "--json", "a.npz", "cut.npz", "panels"); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestSolveAnswersAndDrawsEveryTask(t *testing.T) {
	enterPuzzles(t)
	for _, c := range []struct {
		flags                []string
		pictures, candidates int
	}{
		{nil, 16, 8}, {[]string{"--missing", "4"}, 16, 8}, {[]string{"--task", "svrt"}, 10, 2},
		{[]string{"--task", "analogy"}, 9, 4}, {[]string{"--task", "odd"}, 5, 5},
	} {
		for i := c.pictures; i < 16; i++ {
			os.Remove(filepath.Join("panels", fmt.Sprint(i, ".png")))
		}
		os.Remove("out.png")
		lines := decoded[solution](t, gestalt(t, append([]string{"solve", "--json", "--model", "ucgs.safetensors", "--generate", "out.png", "panels"}, c.flags...)...))
		file, _ := os.ReadFile("out.png")
		if size, err := png.DecodeConfig(bytes.NewReader(file)); len(lines) != 1 || len(lines[0].Scores) != c.candidates || size.Width != 16 || err != nil {
			t.Error(c.flags, lines, size, err)
		}
	}
}

func TestSolveExplainsWhatItCannotDo(t *testing.T) {
	enterPuzzles(t)
	requireRefusal(t, "absent.npz: ", "solve", "absent.npz")
	requireRefusal(t, "cut.npz: ", "solve", "--model", "cut.npz", "a.npz")
	requireRefusal(t, "want 3 to 9 figures", "solve", "--task", "odd", "panels")
	requireRefusal(t, "--missing is 9, want 0 to 8", "solve", "--missing", "9", "a.npz")
	requireRefusal(t, "has no missing panel", "solve", "--task", "odd", "--missing", "0", "panels")
	requireRefusal(t, "must end in .png", "solve", "--model", "ucgs.safetensors", "--generate", "a.npz", "panels")
	requireRefusal(t, "there are 2 files", "solve", "--generate", "out.png", "--model", "ucgs.safetensors", "a.npz", "panels")
	requireRefusal(t, "a.npz: has no answer", "eval", "reasoning", "--data", ".")
}
