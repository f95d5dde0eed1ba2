package autograd

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/tensor"
)

// BackwardInParts is [Tape.Backward] for a loss that is a mean over a batch of
// independent examples, and returns that mean.
//
// It calls loss for examples [first, first+count), at most size at a time, each
// core on a tape of its own. The cores never wait for each other, and a part's
// activations are still in the cache when its gradients need them, so this is
// faster and takes less memory than the whole batch at once. Parts of a few
// hundred tokens work well. A GPU takes its whole share of the batch at once.
//
// A [Team] deals the parts to the cores of all its ranks. Layers that keep
// statistics of the batch cannot be trained in parts.
func (t *Tape) BackwardInParts(batch, size int, loss func(t *Tape, first, count int) *Var) float32 {
	if batch < 1 || size < 1 {
		panic(fmt.Sprintf("autograd: BackwardInParts cannot cut a batch of %d into parts of %d", batch, size))
	}
	backend, threads := t.backend, 1
	rank, ranks := t.place()
	if cpu, ok := backend.(tensor.CPU); !ok {
		size = batch
	} else if sharesEvenly(batch, ranks*kernels.Threads()) {
		cpu.OneCore = true
		backend, threads = cpu, kernels.Threads()
	}
	cores := ranks * threads
	parts := min(batch, (batch+size*cores-1)/(size*cores)*cores)
	losses, seed := make([]float32, parts), uint64(0)
	if t.Rand != nil {
		seed = t.Rand.Uint64()
	}
	helpers := t.helpersFor(threads, backend)
	t.onThreads(threads, func(thread int) {
		helper := helpers[thread]
		for part := rank*threads + thread; part < parts; part += cores {
			first, next := part*batch/parts, (part+1)*batch/parts
			if t.Rand != nil {
				helper.Rand = rand.New(rand.NewPCG(seed, uint64(part)))
			}
			weighted := loss(helper, first, next-first).Scale(float32(ranks*(next-first)) / float32(batch))
			helper.Backward(weighted)
			losses[part] = weighted.Item() / float32(ranks) // only now, since a read waits for the device
			helper.arena.Reset()
		}
	})
	t.collect(helpers)
	if ranks > 1 {
		t.Team.Sum(losses)
	}

	var mean float32
	for _, part := range losses {
		mean += part
	}
	return mean
}

// onThreads has the threads take turns if there is a hook, which then needs no
// lock, and sees the very parts that would run without it.
func (t *Tape) onThreads(threads int, work func(thread int)) {
	if t.Hook == nil {
		kernels.Parallel(threads, work)
		return
	}
	for thread := range threads {
		work(thread)
	}
}

// sharesEvenly is false if some cores would idle for long. It is then better to
// take one part at a time, and let the kernels use the cores.
func sharesEvenly(batch, threads int) bool { return batch%threads == 0 || batch >= 8*threads }

// SeesWholeBatch is false on the tapes of [Tape.BackwardInParts].
func (t *Tape) SeesWholeBatch() bool { return !t.helper }

func (t *Tape) helpersFor(threads int, b tensor.Backend) []*Tape {
	for len(t.helpers) < threads {
		t.helpers = append(t.helpers, NewTape(t.backend, t.mode))
	}
	for _, helper := range t.helpers {
		helper.backend, helper.mode, helper.Hook, helper.Rand, helper.helper = b, t.mode, t.Hook, nil, true
		helper.forget() // an earlier call's gradients are now t's
	}
	return t.helpers[:threads]
}

// collect adds the helpers' gradients to t's. Their memory lasts until t is reset.
func (t *Tape) collect(helpers []*Tape) {
	sums := map[*Var][]*tensor.Tensor{}
	for _, helper := range helpers {
		for param, v := range helper.params {
			if own := t.Param(param); own.grad == nil {
				own.grad = v.grad
			} else if v.grad != nil {
				sums[own] = append(sums[own], v.grad)
			}
		}
	}
	vars := slices.Collect(maps.Keys(sums))
	kernels.Parallel(len(helpers), func(thread int) {
		for i := thread; i < len(vars); i += len(helpers) {
			for _, term := range sums[vars[i]] {
				t.backend.Zip(tensor.Add, vars[i].grad, vars[i].grad, term)
			}
		}
	})
}
