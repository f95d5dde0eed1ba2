package train_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train"
)

// A recipe that fits the line y = 3x - 1.
func ExampleRun() {
	folder, err := os.MkdirTemp("", "line")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	options, config := train.Options{Out: folder}, train.AdamConfig{Rate: 0.2, Cooldown: 0.5}
	scope := options.NewScope()
	line := nn.NewLinear(scope, 1, 1)
	adam := train.NewAdam(scope.Params(), config)
	fit := train.Stage{Name: "fit", Steps: 300, Optimizers: []*train.Adam{adam}, Step: func(s *train.Step) error {
		x := s.Tape.Input([]float32{s.Rand.Float32(), -s.Rand.Float32()}, 2, 1)
		return s.Minimize("loss", nn.MSE(line.Forward(x), x.Affine(3, -1)), adam)
	}}
	recipe := train.Recipe{Name: "line", Config: config, Kind: "line", Params: scope.Params(), Stages: []train.Stage{fit}}
	if err := train.Run(context.Background(), options, recipe); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("y = %.2fx %+.2f\n", line.Weight.Value.Item(), line.Bias.Value.Item())
	// Output: y = 3.00x -1.00
}
