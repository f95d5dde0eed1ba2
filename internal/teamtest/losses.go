package teamtest

import (
	"fmt"
	"math"
	"testing"

	"github.com/gestalt/gestalt/train/runs"
)

// ExpectSameLosses compares the training metrics of two run folders, within a
// relative tolerance. They say more than weights would: Adam makes a full step
// of a gradient that is nothing but rounding.
func ExpectSameLosses(t testing.TB, folder, reference string, tolerance float64) {
	t.Helper()
	got, err := runs.ReadRecords(folder)
	want, wantErr := runs.ReadRecords(reference)
	if err != nil || wantErr != nil || len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%d records (%v), want %d (%v)", len(got), err, len(want), wantErr)
	}
	worst, place := 0.0, "none"
	for i, record := range want {
		if record.Split != runs.Train {
			continue
		}
		for name, value := range record.Metrics {
			gap := math.Abs(got[i].Metrics[name]-value) / max(math.Abs(value), 0.1) // a cosine may be near zero
			if gap > worst {
				worst, place = gap, fmt.Sprintf("stage %s, step %d: %s is %v, not %v", record.Stage, record.Step, name, got[i].Metrics[name], value)
			}
		}
	}
	if t.Logf("the greatest relative difference is %.1g; %s", worst, place); worst > tolerance {
		t.Fail()
	}
}
