package train_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

// storedRun is the toy's folder in format 1, interrupted after four steps. It must always open.
const storedRun = "testdata/run1"

func TestAStoredRunResumes(t *testing.T) {
	o, first := train.Options{Out: t.TempDir(), Resume: true}, 0
	if err := os.CopyFS(o.Out, os.DirFS(storedRun)); err != nil {
		t.Fatal(err)
	}
	err := train.Run(t.Context(), o, toy(o, func(done int) error {
		first = cmp.Or(first, done)
		return nil
	}))
	if err != nil || first != 5 {
		t.Errorf("began at step %d: %v", first, err)
	}
}

func TestAStoredCheckpointIsAModelFile(t *testing.T) {
	archive, err := nn.ReadModel(filepath.Join(storedRun, nn.CheckpointFile))
	if err != nil {
		t.Fatal(err)
	}
	if _, params, err := nn.Load(archive, tensor.CPU{}, "toy", toyModel); err != nil || params.Count() != 24 {
		t.Errorf("%d parameters: %v", params.Count(), err)
	}
}

func TestANewerCheckpointIsRefused(t *testing.T) {
	o := train.Options{Out: t.TempDir(), Resume: true}
	if err := os.CopyFS(o.Out, os.DirFS(storedRun)); err != nil {
		t.Fatal(err)
	}
	write(t, o.Out, nn.CheckpointFile, strings.Replace(read(t, o.Out, nn.CheckpointFile), `"gestalt.version":"1"`, `"gestalt.version":"9"`, 1))
	expectError(t, train.Run(t.Context(), o, toy(o, carryOn)), "format 9 is newer")
}

func FuzzCheckpoint(f *testing.F) {
	stored, err := nn.ReadArchive(filepath.Join(storedRun, nn.CheckpointFile))
	if err != nil {
		f.Fatal(err)
	}
	const positionArray = nn.TrainingPrefix + "position"
	position := string(stored.Bytes(positionArray))
	f.Add(position)
	for before, after := range map[string]string{`"stage":0`: `"stage":-1`, `"step":4`: `"step":40`, `"adam_steps":[4,`: `"adam_steps":[`, `"logged":{}`: `"logged":null`} {
		if !strings.Contains(position, before) {
			f.Fatalf("no %s in %s", before, position)
		}
		f.Add(strings.Replace(position, before, after, 1))
	}
	r := toy(train.Options{}, carryOn)
	f.Fuzz(func(t *testing.T, position string) {
		stored.PutBytes(positionArray, []byte(position))
		if stage, step, err := train.Restore(r, stored); err == nil && (step < 0 || stage != len(r.Stages) && step > r.Stages[stage].Steps) {
			t.Errorf("accepted step %d of stage %d", step, stage)
		}
	})
}
