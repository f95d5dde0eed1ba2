package cuda_test

import (
	"context"
	"errors"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/internal/backendtest"
	"github.com/gestalt/gestalt/internal/cudatest"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/tensor/conformance"
	"github.com/gestalt/gestalt/train"
)

// relay trains UCGS for two steps on each backend, which resumes from the last one's checkpoint.
func relay(t *testing.T, backends ...tensor.Backend) (losses [][]float32) {
	folder := t.TempDir()
	for _, b := range backends {
		ctx, interrupt := context.WithCancel(t.Context())
		o := train.Options{Out: folder, Seed: 1, Resume: true, Backend: b}
		scope, config := o.NewScope(), train.AdamConfig{Rate: 3e-2}
		loss, adam := backendtest.Models[1].Build(scope), train.NewAdam(scope.Params(), config)
		step := func(s *train.Step) error {
			if s.Index%2 == 1 {
				interrupt()
			}
			value := loss(s.Tape, 2)
			losses = append(losses, value.Floats())
			return s.Minimize("loss", value, adam)
		}
		err := train.Run(ctx, o, train.Recipe{Name: "test", Config: config, Kind: "test", Model: config, Params: scope.Params(),
			Stages: []train.Stage{{Name: "only", Steps: 100, Optimizers: []*train.Adam{adam}, Step: step}}})
		if interrupt(); !errors.Is(err, context.Canceled) {
			t.Fatalf("on %s: %v", b.Name(), err)
		}
	}
	return losses
}

func TestARunMovesBetweenDevices(t *testing.T) {
	device, cpu := start(t, cudatest.Driver(t)), tensor.CPU{}
	want := relay(t, cpu, cpu, cpu)
	if err := conformance.Compare(relay(t, cpu, device.Backend(cuda.FP32), cpu), want, conformance.Tolerance); err != nil {
		t.Error("fp32:", err)
	}
	rounded := device.Backend(cuda.TF32)
	if err := conformance.Compare(relay(t, rounded, cpu, rounded), want, 1e-2); err != nil {
		t.Error("tf32:", err)
	}
}
