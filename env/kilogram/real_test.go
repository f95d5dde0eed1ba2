package kilogram

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/internal/testenv"
)

func loadReal(t testing.TB) *Dataset {
	d, err := Load(testenv.Data(t, "kilogram"))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestRealDataLoads(t *testing.T) {
	d := loadReal(t)
	if diff := cmp.Diff([]int{689, 125, 125, 74}, []int{len(d.Train), len(d.Development), len(d.Heldout), len(d.Dense)}); diff != "" {
		t.Errorf("split sizes (-want +got):\n%s", diff)
	}
	current, err := readFile(testenv.Data(t, "kilogram/dataset/dense10.json"), parseTable[annotations]("annotations"))
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range d.Dense {
		labels, err := current[e.ID].labels(e.PieceIDs)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(e.Labels[0], labels[0]); diff != "" {
			t.Errorf("%s differs between the schemas:\n%s", e.ID, diff)
		}
	}
}

func TestRealDataSnapsAsWellAsTheReference(t *testing.T) {
	file, err := os.Open(testenv.Data(t, "kilogram-snap.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	reference := map[string]float64{}
	for _, row := range rows[1:] {
		reference[row[0]], _ = strconv.ParseFloat(row[2], 64)
	}
	examples, rng := loadReal(t).All(), rand.New(rand.NewPCG(1, 2))
	var sum, referenceSum float64
	exact := 0
	for i, s := range Snap(examples) {
		id := examples[i].ID
		if env.Play(tangram.New(), s.State.BuildOrder(rng)).Key() != s.State.Key() {
			t.Errorf("%s: its build order makes another figure", id)
		}
		if s.IoU < reference[id]-0.1 {
			t.Errorf("%s: IoU %.3f, reference %.3f", id, s.IoU, reference[id])
		}
		sum, referenceSum = sum+s.IoU, referenceSum+reference[id]
		if s.Exact() {
			exact++
		}
	}
	n := float64(len(examples))
	t.Logf("mean IoU %.4f (reference %.4f), %d exact", sum/n, referenceSum/n, exact)
	// 483 drawings are legal as they are, and three more silhouettes can be made.
	if sum < referenceSum || exact != 486 {
		t.Error("want the reference's mean IoU, and 486 exact")
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		loadReal(b)
	}
}

func BenchmarkSnapAll(b *testing.B) {
	examples := loadReal(b).All()
	for b.Loop() {
		Snap(examples)
	}
}
