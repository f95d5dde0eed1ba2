package train_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// BenchmarkIdleHooks bounds what hooks cost a step when none is set, which is
// too little to see by timing steps. An op then pays one comparison, and a layer
// one call of Tape.Layer. This charges every op and every layer for such a call.
func BenchmarkIdleHooks(b *testing.B) {
	for name, build := range map[string]workload{"ucgs": ucgsLoss, "vit": vitLoss(smallViT), "vqvae": vqvaeLoss} {
		b.Run(name, func(b *testing.B) {
			s := nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2)))
			// With one example and no optimiser, the arithmetic is at its least.
			loss, tape, places := build(s, 1), autograd.NewTape(s.Backend(), autograd.Train), 0
			step := func() {
				tape.Backward(loss(tape, 0, 1))
				tape.Reset()
			}
			tape.Hook = func(e autograd.Event) {
				if !e.Backward {
					places++
				}
			}
			step()
			tape.Hook = nil
			steadily(b, step)

			const calls = 1_000_000
			start := time.Now()
			for range calls {
				tape.Layer("idle", func() *autograd.Var { return nil })
			}
			each := time.Since(start).Seconds() / calls
			b.ReportMetric(float64(places), "places")
			b.ReportMetric(each*1e9, "ns/place")
			b.ReportMetric(100*float64(places)*each/(b.Elapsed().Seconds()/float64(b.N)), "%")
		})
	}
}
