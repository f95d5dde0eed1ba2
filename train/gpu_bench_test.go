package train_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/internal/cudatest"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train"
)

// BenchmarkGPUStep is BenchmarkTrainStep on a GPU. Each step reads its loss and
// its gradient's norm, so only the last update can outlast the clock.
func BenchmarkGPUStep(b *testing.B) {
	device := cudatest.OpenReal(b)
	for _, w := range []struct {
		name  string
		batch int
		build workload
	}{{"ucgs", 32, ucgsLoss}, {"vit", 64, vitLoss(smallViT)}, {"vqvae", 32, vqvaeLoss}} {
		for _, mode := range []string{"eager", "graphs"} {
			b.Run(fmt.Sprintf("%s/bf16/%s", w.name, mode), func(b *testing.B) {
				device.UseGraphs(mode == "graphs")
				s := nn.NewScope(device.Backend(cuda.BF16), rand.New(rand.NewPCG(1, 2)))
				loss := w.build(s, w.batch)
				optimizer, tape := train.NewAdam(s.Params(), train.AdamConfig{}), autograd.NewTape(s.Backend(), autograd.Train)
				step := func() {
					tape.BackwardInParts(w.batch, w.batch, loss)
					if err := optimizer.Update(tape, 3e-4); err != nil {
						b.Fatal(err)
					}
					tape.Reset()
				}
				for range 10 { // past the captures
					step()
				}
				for b.Loop() {
					step()
				}
			})
		}
	}
}
