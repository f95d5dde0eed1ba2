package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/internal/atomicfile"
)

type inspectedLayer struct {
	Name      string
	Shape     []int
	Params    int
	Mean, Std *float64
}

func TestInspectReportsEachLayerOnAnInput(t *testing.T) {
	input := filepath.Join(t.TempDir(), "matrix.npz")
	if err := atomicfile.Write(input, raven.Generate(rand.New(rand.NewPCG(1, 2)), raven.Center, raven.IRAVEN).Draw().WriteNPZ); err != nil {
		t.Fatal(err)
	}
	sample := decoded[inspectedLayer](t, gestalt(t, "inspect", "solver", "--json"))
	given := decoded[inspectedLayer](t, gestalt(t, "inspect", "solver", "--json", "--input", input))
	for _, l := range given {
		if ran := l.Shape != nil; l.Name == "" || ran != (l.Mean != nil) || ran != (l.Std != nil) {
			t.Fatalf("incomplete line %+v", l)
		}
	}
	if len(given) < 10 || len(given) != len(sample) || *given[0].Mean == *sample[0].Mean {
		t.Errorf("%d layers with the input and %d without, or the same result", len(given), len(sample))
	}
	if o := gestalt(t, "inspect", "solver", "--input", input, "--depth", "0"); !strings.Contains(o.stdout, "grad std\n(model) ") || strings.Count(o.stdout, "\n") != 6 {
		t.Errorf("%+v", o)
	}
}

func TestInspectGeneratesTheTaskAskedFor(t *testing.T) {
	layers := decoded[inspectedLayer](t, gestalt(t, "inspect", "solver", "--json", "--task", "svrt"))
	firstMaps := slices.IndexFunc(layers, func(l inspectedLayer) bool { return len(l.Shape) == 4 })
	if panels := layers[firstMaps].Shape[0]; panels != puzzle.SVRTContext+puzzle.SVRTCandidates {
		t.Errorf("the solver read %d panels", panels)
	}
}

func TestInspectWritesEachFormat(t *testing.T) {
	for name, start := range map[string]string{"a.PNG": "\x89PNG", "a.npy": "\x93NUMPY", "a.dot": "digraph"} {
		path := filepath.Join(t.TempDir(), name)
		o := gestalt(t, "inspect", "packer", "--layer", "policy.goal", "-o", path)
		if content, _ := os.ReadFile(path); o.status != 0 || !bytes.HasPrefix(content, []byte(start)) {
			t.Errorf("%s begins %.10q after %+v", name, content, o)
		}
	}
}

func TestInspectRefusesWithTheCause(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "a.png")
	requireRefusal(t, "the embedded models are solver", "inspect", "slover")
	requireRefusal(t, "holds neither", "inspect", t.TempDir())
	requireRefusal(t, "has policy, reward", "inspect", "packer", "--layer", "polcy")
	requireRefusal(t, `no tensor "attention"`, "inspect", "packer", "--layer", "policy.goal", "--tensor", "attention", "-o", picture)
	requireRefusal(t, "needs --layer", "inspect", "packer", "-o", picture)
	requireRefusal(t, "--tensor needs -o", "inspect", "packer", "--tensor", "weight")
	requireRefusal(t, "must end in", "inspect", "packer", "-o", "a.jpg")
}
