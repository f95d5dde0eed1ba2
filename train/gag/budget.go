package gag

import (
	"time"

	"github.com/gestalt/gestalt/train"
)

// A budget is time for training, since the methods' steps are too unlike to count.
type budget struct {
	total time.Duration // 0 for no limit
	spent time.Duration // over all resumptions
	now   func() time.Time
}

// shares is how many steps a limited stage has. Its learning rates follow them.
const shares = 100

// limit has each step of a stage repeat until its share of the budget is spent.
// Validation and checkpoints take none of it.
func (b *budget) limit(stage train.Stage) train.Stage {
	if b.total == 0 {
		return stage
	}
	step := stage.Step
	stage.Steps, stage.ValidateEvery = shares, shares/5
	stage.Step = func(s *train.Step) error {
		for s.OnAnyRank(b.spent < b.total/shares*time.Duration(s.Index+1)) {
			began := b.now()
			if err := step(s); err != nil {
				return err
			}
			b.spent += b.now().Sub(began)
		}
		s.Log("minutes", b.spent.Minutes())
		return nil
	}
	return stage
}
