package train

import (
	"context"
	"fmt"

	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train/runs"
)

func (l *loop) validate(ctx context.Context, stage Stage, meter *meter) error {
	metrics, err := stage.Validate(ctx)
	if err != nil {
		return err
	}
	meter.say(fmt.Sprintf("%s %d/%d validation: %v", stage.Name, l.Step, stage.Steps, metrics))
	if stage.KeepBest != "" {
		score, ok := metrics[stage.KeepBest]
		if !ok {
			panic("train: validation did not measure " + stage.KeepBest)
		}
		if l.Best == nil || score >= *l.Best {
			l.Best = &score
			for i, p := range l.weights() {
				l.Device().Copy(l.bestWeights()[i], p.Value)
			}
		}
	}
	return l.record(stage, runs.Validation, metrics)
}

// bestWeights returns room for a copy of Params and Extra.
func (l *loop) bestWeights() []*tensor.Tensor {
	if l.best == nil {
		for _, p := range l.weights() {
			l.best = append(l.best, tensor.New(l.Device(), tensor.Float32, p.Value.Shape()...))
		}
	}
	return l.best
}
