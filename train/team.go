package train

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
)

// A Team is the processes that share a run, such as those of an MPI job.
//
// Every rank draws the same batch and takes the same step, so any recipe is
// right in a team. It is faster where it divides its work: with
// [Step.MinimizeInParts], [autograd.Tape.InShares] or [Distribute].
// Only rank 0 touches the run folder.
type Team interface {
	autograd.Team
	// Gather returns the data of each rank, in order. They must all call it.
	Gather(data []byte) [][]byte
}

// alone is a team of one.
type alone struct{}

func (alone) Rank() int                   { return 0 }
func (alone) Size() int                   { return 1 }
func (alone) Sum([]float32)               {}
func (alone) Gather(data []byte) [][]byte { return [][]byte{data} }

func (o Options) leads() bool { return o.Team.Rank() == 0 }

// hardware describes all that decides a run's rounding.
func (l *loop) hardware() string {
	if l.Team.Size() == 1 {
		return l.Device().Name()
	}
	return fmt.Sprintf("%d ranks of %s", l.Team.Size(), l.Device().Name())
}

// Distribute divides n jobs that need no gradient, such as games, among the ranks,
// and returns the results of all of them, in order. They travel by [gob].
//
// In a team, rng is the rank's own. A lone process is given s.Rand.
func Distribute[Result any](s *Step, n int, work func(first, count int, rng *rand.Rand) ([]Result, error)) ([]Result, error) {
	rank, ranks := s.team.Rank(), s.team.Size()
	first, next := rank*n/ranks, (rank+1)*n/ranks
	mine, err := work(first, next-first, s.own)
	if err != nil || ranks == 1 {
		return mine, err
	}
	var message bytes.Buffer
	if err := gob.NewEncoder(&message).Encode(mine); err != nil {
		return nil, err
	}
	var all []Result
	for _, message := range s.team.Gather(message.Bytes()) {
		var theirs []Result
		if err := gob.NewDecoder(bytes.NewReader(message)).Decode(&theirs); err != nil {
			return nil, err
		}
		all = append(all, theirs...)
	}
	return all, nil
}

// brief sends the other ranks a checkpoint to start from, so they need no shared disk.
func (l *loop) brief() error {
	if l.Team.Size() == 1 {
		return nil
	}
	a, err := l.checkpoint()
	if err != nil {
		return err
	}
	var message bytes.Buffer
	if err := a.Write(&message); err != nil {
		return err
	}
	l.Team.Gather(message.Bytes())
	return nil
}

// dismiss tells the other ranks that there is nothing to do.
func (l *loop) dismiss() { l.Team.Gather(nil) }

// follow is the part of every rank but 0, which either briefs or dismisses it.
func (l *loop) follow(ctx context.Context) error {
	message := l.Team.Gather(nil)[0]
	if len(message) == 0 {
		return nil
	}
	a, err := nn.ParseArchive("the checkpoint from rank 0", message)
	if err == nil {
		err = l.restore(a)
	}
	if err != nil {
		return err
	}
	return l.runStages(ctx)
}

// save has rank 0 write a checkpoint. The others wait, since a rank that stops ends the job.
func (l *loop) save() error {
	if l.Team.Size() > 1 {
		weights := nn.NewArchive()
		for i, p := range l.weights() {
			weights.Put(fmt.Sprint(i), p.Value)
		}
		if err := l.requireSame("the ranks' weights have drifted apart", "checksum "+checksum(weights)); err != nil {
			return err
		}
	}
	if l.leads() {
		if err := l.writeCheckpoint(); err != nil {
			return err
		}
	}
	l.Team.Gather(nil)
	return nil
}

// OnAnyRank reports whether a condition holds on any rank. The ranks of a [Team]
// must not part ways, so a choice that rests on a clock or a signal goes through it.
func (s *Step) OnAnyRank(condition bool) bool {
	votes := []float32{0}
	if condition {
		votes[0] = 1
	}
	s.team.Sum(votes)
	return votes[0] > 0
}

// requireSame reports a problem unless every rank has the same lines of text.
func (l *loop) requireSame(problem, text string) error {
	texts := l.Team.Gather([]byte(text))
	for rank, theirs := range texts {
		if difference := firstDifference(string(theirs), string(texts[0])); difference != "" {
			return fmt.Errorf("%s: rank %d has %s as on rank 0", problem, rank, difference)
		}
	}
	return nil
}
