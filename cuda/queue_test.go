package cuda_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/internal/backendtest"
	"github.com/gestalt/gestalt/internal/cudatest"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/tensor/conformance"
	"github.com/gestalt/gestalt/train"
)

// runLoop trains through the shared loop, and returns the model file and how many
// kernels the last step launched singly. Inputs, dropout and the rate differ at
// every step, and one step has another batch size.
func runLoop(t *testing.T, device *cuda.Device, m backendtest.Model) (model []byte, launched int) {
	o := train.Options{Out: t.TempDir(), Seed: 1, Backend: device.Backend(cuda.BF16)}
	scope, config := o.NewScope(), train.AdamConfig{Rate: 1e-2, Warmup: 0.3, Cooldown: 0.5, Clip: 1}
	loss, adam := m.Build(scope), train.NewAdam(scope.Params(), config)
	batches := []int{2, 2, 2, 2, 2, 2, 5, 2, 2}
	step := func(s *train.Step) error {
		before := device.Counts().Launched
		defer func() { launched = device.Counts().Launched - before }()
		return s.Minimize("loss", loss(s.Tape, batches[s.Index]), adam)
	}
	err := train.Run(t.Context(), o, train.Recipe{Name: "test", Config: config, Kind: "test", Model: config, Params: scope.Params(),
		Stages: []train.Stage{{Name: "only", Steps: len(batches), Optimizers: []*train.Adam{adam}, Step: step}}})
	if err == nil {
		model, err = os.ReadFile(filepath.Join(o.Out, nn.ModelFile))
	}
	if err != nil {
		t.Fatal(err)
	}
	return model, launched
}

func TestReplayGivesTheSameModelAsEagerLaunches(t *testing.T) {
	device := start(t, cudatest.Driver(t))
	for _, m := range backendtest.Models[:3] {
		t.Run(m.Name, func(t *testing.T) {
			device.UseGraphs(false)
			want, all := runLoop(t, device, m)
			device.UseGraphs(true)
			got, left := runLoop(t, device, m)
			if !bytes.Equal(got, want) {
				t.Error("the model files differ")
			}
			t.Logf("of a step's %d kernels, %d are outside graphs", all, left)
			if left*20 > all {
				t.Error("too little is replayed")
			}
		})
	}
}

func TestGraphsOutliveTheirCache(t *testing.T) {
	device := start(t, cudatest.Driver(t))
	b := device.Backend(cuda.FP32)
	x, want := tensor.New(b, tensor.Float32, 4), float32(0)
	// The bits of a pattern choose between two kernels, so each is a batch of its own.
	run := func(pattern int) {
		for bit := range 11 {
			part := x.Narrow(0, 0, 1+3*(pattern>>bit&1))
			b.Affine(part, part, 1, 1)
			want++
		}
		if got := x.Floats()[0]; got != want {
			t.Fatalf("pattern %d: got %v, want %v", pattern, got, want)
		}
	}
	before := device.Counts().Graphs
	for _, others := range []int{1100, 0} {
		for range 5 {
			run(0)
		}
		for pattern := range others {
			run(pattern + 1)
		}
	}
	if captured := device.Counts().Graphs - before; captured != 2 {
		t.Errorf("%d graphs were captured, want one before the cache filled and one after", captured)
	}
}

// crowded stands for a GPU whose memory the allocator's cache has filled.
type crowded struct{ driver.Driver }

func (crowded) Capture([]driver.Launch) (driver.Graph, error) { return 0, driver.ErrOutOfMemory }

func TestABatchRunsWithNoRoomForItsGraph(t *testing.T) {
	device := start(t, crowded{cudatest.Driver(t)})
	if err := failure(func() {
		if err := conformance.Repeats(12).Check(device.Backend(cuda.FP32)); err != nil {
			t.Error(err)
		}
		if counts := device.Counts(); counts.Graphs+counts.Replayed > 0 {
			t.Errorf("it ran %+v", counts)
		}
	}); err != nil {
		t.Error(err)
	}
}
