package train_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/gestalt/gestalt/train"
)

func TestAFinishedStageIsFreed(t *testing.T) {
	o, freed := train.Options{Out: t.TempDir()}, false
	var first weak.Pointer[train.Adam]
	r := toy(o, func(int) error {
		runtime.GC()
		freed = first.Value() == nil
		return nil
	})
	first = weak.Make(r.Stages[0].Optimizers[0])
	if err := train.Run(t.Context(), o, r); err != nil || !freed {
		t.Errorf("in the last stage, the first one's optimiser was freed: %t; %v", freed, err)
	}
}
