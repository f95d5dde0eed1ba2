package gag

import (
	"context"
	"testing"
	"time"

	"github.com/gestalt/gestalt/train"
)

func TestABudgetBuysAsManyStepsAsFitAcrossAStop(t *testing.T) {
	for cost, want := range map[time.Duration]int{time.Second: 600, 45 * time.Second: 14} {
		var clock time.Time
		var err error
		o, steps := train.Options{Out: t.TempDir(), Resume: true}, 0
		for range 2 {
			ctx, cancel := context.WithCancel(t.Context())
			b := &budget{total: 10 * time.Minute, now: func() time.Time { return clock }}
			err = train.Run(ctx, o, train.Recipe{Config: Updates{}, Model: Updates{}, State: memory{spent: &b.spent}, Stages: []train.Stage{b.limit(train.Stage{
				Name: "limited", Steps: 1, Step: func(*train.Step) error {
					if clock, steps = clock.Add(cost), steps+1; steps == want/2 {
						cancel()
					}
					return nil
				},
			})}})
			cancel()
		}
		if err != nil || steps != want {
			t.Errorf("at %v a step: got %d steps (%v), want %d", cost, steps, err, want)
		}
	}
}
