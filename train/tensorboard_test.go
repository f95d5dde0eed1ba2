package train

import (
	"encoding/hex"
	"testing"
	"time"

	"github.com/gestalt/gestalt/train/runs"
)

func TestAnEventHasTheBytesThatTensorBoardWrites(t *testing.T) {
	// From TensorBoard's own RecordWriter and Event.SerializeToString.
	const want = "36000000000000004f578cef090000000000548f4010ac022a280a120a0b6669742f747261696e2f6115000080" +
		"3e0a120a0b6669742f747261696e2f6215000000c09ee6cdf2"
	f, r := eventFile{began: time.Unix(1000, 0)}, runs.Record{Stage: "fit", Step: 300, Split: runs.Train, Seconds: 2.5, Metrics: Metrics{"b": -2, "a": 0.25}}
	if got := hex.EncodeToString(f.appendEvent(nil, r, eventSummary, summary(r))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
