package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/finite"
	"github.com/gestalt/gestalt/nn"
)

// findFault explains a step's failure, which was [ErrNotFinite]. Watching every op is
// too slow to do always, so it takes the step again, with a hook and no updates.
func (l *loop) findFault(stage Stage, failed *Step, failure error) error {
	hunt := &faultHunt{params: l.weights()}
	again := l.newStep(failed.Context, stage)
	again.means, again.rehearsal, again.Tape.Hook = means{}, true, hunt.see
	if err := l.takeStep(stage, again); hunt.found != "" {
		return fmt.Errorf("%w, first in %s", ErrNotFinite, hunt.found)
	} else if err != nil && !errors.Is(err, ErrNotFinite) {
		return errors.Join(failure, err)
	}
	return failure
}

// A faultHunt looks for the first op that makes a value that is not finite.
type faultHunt struct {
	params nn.Params
	latest string // the layer of the latest op that had one
	found  string
}

func (h *faultHunt) see(e autograd.Event) {
	if e.Op == "" || h.found != "" {
		return
	}
	if cause := h.cause(e); cause != "" {
		h.found = h.place(e) + ": " + cause
	}
	h.latest = cmp.Or(e.Path, h.latest)
}

func (h *faultHunt) place(e autograd.Event) string {
	switch {
	case e.Path != "":
		return "layer " + e.Path
	case h.latest == "":
		return "an op before any layer"
	case e.Backward:
		return "an op outside any layer, on the way back from layer " + h.latest
	}
	return "an op outside any layer, after layer " + h.latest
}

// cause is empty if the op is blameless.
func (h *faultHunt) cause(e autograd.Event) string {
	if e.Backward {
		if slices.ContainsFunc(e.Inputs, func(x *autograd.Var) bool { return x.Grad() != nil && !finite.All(x.Grad().Floats()) }) {
			return "the gradient of " + e.Op + ", whose output was finite"
		}
		return ""
	}
	// Inputs come first: a ReLU or an exponential can hide what it was given.
	for _, x := range e.Inputs {
		if finite.All(x.Value().Floats()) {
			continue
		}
		if i := slices.IndexFunc(h.params, func(p *nn.Param) bool { return p.Value == x.Value() }); i >= 0 {
			return "the weight " + h.params[i].Name
		}
		return "the data given to " + e.Op
	}
	if !finite.All(e.Output.Value().Floats()) {
		return fmt.Sprintf("the output of %s, whose inputs reached ±%.2g", e.Op, largest(e.Inputs))
	}
	return ""
}

func largest(vars []*autograd.Var) (most float32) {
	for _, x := range vars {
		for _, v := range x.Floats() {
			most = max(most, v, -v)
		}
	}
	return most
}

// requireFiniteWeights catches what never reached a loss, such as a running variance.
func (l *loop) requireFiniteWeights() error {
	for _, p := range l.weights() {
		if !finite.All(p.Value.Floats()) {
			return fmt.Errorf("%w in the weight %s", ErrNotFinite, p.Name)
		}
	}
	return nil
}
