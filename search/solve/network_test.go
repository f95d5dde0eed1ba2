package solve

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

func TestForwardAgreesWithLogScores(t *testing.T) {
	chooser, drawer := untrained()
	for _, network := range []Network{chooser, drawer} {
		q := LastPanel(matrix(1))
		want, err := network.LogScores([]Query{q})
		if err != nil {
			t.Fatal(err)
		}
		got := network.Forward(autograd.NewTape(tensor.CPU{}, autograd.Probe), q)
		if diff := cmp.Diff(want[0], got.Floats(), cmpopts.EquateApprox(1e-5, 1e-5)); diff != "" || !got.NeedsGrad() {
			t.Errorf("%T: has a gradient: %v\n%s", network, got.NeedsGrad(), diff)
		}
	}
}
