package autograd

import (
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// A Team is several processes, or ranks, that run the same program on the same
// weights and the same random numbers. Each computes everything, except that
// [Tape.InShares], [Tape.MeanInShares] and [Tape.BackwardInParts] divide a batch
// among them. The true gradient is always the mean of theirs.
type Team interface {
	Rank() int // from 0
	Size() int
	// Sum replaces each value with its sum over the ranks, which must all call it.
	Sum(values []float32)
}

func (t *Tape) place() (rank, ranks int) {
	if t.Team == nil {
		return 0, 1
	}
	return t.Team.Rank(), t.Team.Size()
}

// A Share is the examples of a batch that one rank computes. The zero Share is all of them.
type Share struct {
	tape                *Tape
	first, count, batch int
}

// Share is for layers that look across examples, and must then look across ranks.
func (t *Tape) Share() Share { return t.share }

// InShares returns f(0, batch), whose first axis counts examples or a fixed
// number of rows for each. In a team, each rank calls f for examples [first,
// first+count) only, and receives the others' rows.
//
// Batch norm, codebooks and dropout act in f as on the whole batch. Whatever
// else it draws at random, f must draw alike for any share.
func (t *Tape) InShares(batch int, f func(first, count int) *Var) *Var {
	share, rows := t.onShare(batch, f)
	return share.Join(rows)
}

// MeanInShares is [Tape.InShares] for a result, such as a loss, that is a mean over the examples.
func (t *Tape) MeanInShares(batch int, f func(first, count int) *Var) *Var {
	share, mean := t.onShare(batch, f)
	if share.tape == nil {
		return mean
	}
	return share.total(mean.Scale(float32(share.count) / float32(batch)))
}

func (t *Tape) onShare(batch int, f func(first, count int) *Var) (Share, *Var) {
	rank, ranks := t.place()
	if ranks == 1 || batch < ranks || t.share.tape != nil {
		return Share{}, f(0, batch)
	}
	first, next := rank*batch/ranks, (rank+1)*batch/ranks
	t.share = Share{t, first, next - first, batch}
	defer func() { t.share = Share{} }()
	result := f(first, next-first)
	return t.share, result
}

// Whole scales a number of rows or elements from the share to the batch.
func (s Share) Whole(n int) int {
	if s.tape == nil {
		return n
	}
	return n * s.batch / s.count
}

// before is the number of rows or elements that come before the share's n.
func (s Share) before(n int) int { return n * s.first / max(1, s.count) }

// Sum replaces each tensor with its sum over the shares, and records nothing.
func (s Share) Sum(tensors ...*tensor.Tensor) {
	if s.tape != nil {
		s.tape.sumOverRanks(tensors)
	}
}

// Join returns the rows of every share, in order.
func (s Share) Join(x *Var) *Var {
	if s.tape == nil {
		return x
	}
	t, rows := s.tape, x.Dim(0)
	if rows%s.count != 0 {
		tensor.Misfit("InShares", "want the same number of rows for each example", x.Shape(), tensor.Shape{s.count})
	}
	padded := t.Zeros(x.Shape().With(0, s.Whole(rows))...)
	t.backend.Copy(padded.Narrow(0, s.before(rows), rows), x.value)
	return s.total(t.Record("Pad", padded, []*Var{x}, func(dy *tensor.Tensor) { x.Accumulate(dy.Narrow(0, s.before(rows), rows)) }))
}

// total sums x over the ranks. Each one's x reaches every one's loss, so its gradient is a sum too.
func (s Share) total(x *Var) *Var {
	y := s.tape.clone(x.value)
	s.Sum(y)
	return s.tape.Record("SumOverRanks", y, []*Var{x}, func(dy *tensor.Tensor) {
		s.Sum(dy)
		x.Accumulate(dy)
	})
}

// AverageGradients gives every rank the true gradients of some weights, after Backward.
func (t *Tape) AverageGradients(params []*tensor.Tensor) {
	_, ranks := t.place()
	if ranks == 1 {
		return
	}
	users := make([]float32, len(params)) // some weights may have served only the others' examples
	for i, param := range params {
		if t.Grad(param) != nil {
			users[i] = 1
		}
	}
	t.Team.Sum(users)
	var grads []*tensor.Tensor
	for i, param := range params {
		if users[i] > 0 {
			grads = append(grads, t.Param(param).zeroedGradient())
		}
	}
	t.sumOverRanks(grads)
	for _, grad := range grads {
		t.backend.Affine(grad, grad, 1/float32(ranks), 0)
	}
}

// sumOverRanks sends all the tensors as one message.
func (t *Tape) sumOverRanks(tensors []*tensor.Tensor) {
	t.message = t.message[:0]
	for _, x := range tensors {
		start := len(t.message)
		t.message = slices.Grow(t.message, x.Size())[:start+x.Size()]
		x.ReadFloats(t.message[start:])
	}
	t.Team.Sum(t.message)
	rest := t.message
	for _, x := range tensors {
		x.SetFloats(rest[:x.Size()])
		rest = rest[x.Size():]
	}
}
