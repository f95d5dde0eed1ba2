package train_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train"
	"github.com/gestalt/gestalt/train/runs"
)

func TestAFullDiskLosesNothing(t *testing.T) {
	undisturbed := t.TempDir()
	finish(t, train.Options{Out: undisturbed})
	for file, steps := range map[string]int{runs.ConfigFile: 0, runs.IdentityFile: 0, "checkpoint.next.safetensors": 3, runs.CurvesFile: 3, nn.ModelFile: 3} {
		o := train.Options{Out: t.TempDir(), Resume: true}
		if steps > 0 {
			interrupt(t, o, steps)
		}
		// Every write to this device fails as on a full disk. The failed write removes the link.
		if err := os.Symlink("/dev/full", filepath.Join(o.Out, file+".partial")); err != nil {
			t.Fatal(err)
		}
		if err := train.Run(t.Context(), o, toy(o, carryOn)); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%s: got error %v", file, err)
		}
		expectSameRun(t, o, undisturbed)
	}
}
