package train

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/finite"
)

// A Step is what a stage's Step function works with.
type Step struct {
	// Context is never cancelled: an interrupted run finishes its step, then saves.
	Context context.Context
	Index   int
	Rand    *rand.Rand     // the only randomness that a step may use
	Tape    *autograd.Tape // empty, and in Train mode

	team  Team
	own   *rand.Rand // this rank's; see Distribute
	steps int
	means means
	// A rehearsal changes no weights; see findFault.
	rehearsal bool
}

func (l *loop) newStep(ctx context.Context, stage Stage) *Step {
	tape := autograd.NewTape(l.Device(), autograd.Train)
	tape.Team = l.Team
	return &Step{Context: context.WithoutCancel(ctx), Tape: tape, team: l.Team, steps: stage.Steps, means: l.Logged}
}

func (l *loop) takeStep(stage Stage, step *Step) error {
	step.Index, step.Rand = l.Step, l.Rand("stage "+stage.Name, l.Step)
	step.Tape.Reset()
	step.Tape.Rand, step.own = step.Rand, step.Rand
	if l.Team.Size() == 1 {
		return stage.Step(step)
	}
	step.own = l.Rand(fmt.Sprintf("rank %d of stage %s", l.Team.Rank(), stage.Name), l.Step)
	if err := stage.Step(step); err != nil {
		return err
	}
	return l.requireSame("the ranks drew different amounts from Step.Rand", fmt.Sprint("the next number ", step.Rand.Uint64()))
}

// Progress is the fraction of the stage that is done at the middle of this step.
func (s *Step) Progress() float64 { return (float64(s.Index) + 0.5) / float64(s.steps) }

// Log records a measurement. The metrics file gets its mean over some steps.
func (s *Step) Log(name string, value float64) { s.means.add(name, value) }

// Minimize logs a loss under a name, moves the optimiser's weights down its
// gradient, and resets the tape. A step may call it several times.
func (s *Step) Minimize(name string, loss *autograd.Var, optimizer *Adam) error {
	s.Tape.Backward(loss)
	return s.update(name, loss.Item(), optimizer)
}

// MinimizeInParts is [Step.Minimize] through [autograd.Tape.BackwardInParts].
func (s *Step) MinimizeInParts(name string, batch, size int, loss func(t *autograd.Tape, first, count int) *autograd.Var, optimizer *Adam) error {
	return s.update(name, s.Tape.BackwardInParts(batch, size, loss), optimizer)
}

func (s *Step) update(name string, loss float32, optimizer *Adam) error {
	defer s.Tape.Reset()
	if !finite.Is(loss) {
		return fmt.Errorf("%w in the loss %s", ErrNotFinite, name)
	}
	if s.rehearsal {
		return nil
	}
	s.Log(name, float64(loss))
	return optimizer.Update(s.Tape, optimizer.RateAt(s.Progress()))
}
