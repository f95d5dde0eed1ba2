package tour

import (
	"context"
	"fmt"
	"log"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example_contrastive() {
	model := clip.Model{Config: clip.Config{Temperature: 0.5}} // the loss needs no towers
	tape := autograd.NewTape(tensor.CPU{}, autograd.Infer)
	images := tape.Input([]float32{1, 0, 0, 1}, 2, 2)
	loss := func(texts ...float32) float32 { return model.Contrastive(images, tape.Input(texts, 2, 2)).Item() }
	fmt.Printf("each text on its image %.2f\n", loss(1, 0, 0, 1))
	fmt.Printf("both texts halfway     %.2f\n", loss(0.7071, 0.7071, 0.7071, 0.7071))
	fmt.Printf("the texts exchanged    %.2f\n", loss(0, 1, 1, 0))
	// Output:
	// each text on its image 0.25
	// both texts halfway     1.39
	// the texts exchanged    4.25
}

func Example_reward() {
	archive, err := pretrained.Tangram("")
	check(err)
	composer, err := compose.Load(archive, tensor.CPU{}, compose.Tangram)
	check(err)
	figures, err := composer.Compose(context.Background(), "a swan", 1, seeded())
	check(err)

	reward, tape := composer.Reward, autograd.NewTape(tensor.CPU{}, autograd.Infer)
	silhouette := compose.Silhouettes(tape, reward.Side(), []compose.Sketch{compose.SketchOf(figures[0].Final)})
	prompts := []string{"a house", "a swan", "a boat"}
	cosines := reward.Images(silhouette).MatMul(reward.Texts(tape, prompts).T()) // [1, prompts]
	fmt.Println("it looks most like", prompts[cosines.ArgMax().Ints()[0]])
	// Output: it looks most like a swan
}

func Example_adversarial() {
	scope := nn.NewScope(tensor.CPU{}, seeded())
	model := clip.Model{Config: clip.Config{Temperature: 0.1}, Threshold: scope.Param("threshold", nn.Constant(0.9), 1)}
	prompt := scope.Param("prompt", nn.Constant(0), 1, 2) // the embedding of "a swan"
	prompt.Value.SetFloats([]float32{1, 0})
	names := []string{"the swan", "a blob", "a spike"}
	figures := []float32{0.8, 0.6, 1, -0.1, 0.95, 0.3} // and of all that the search can build

	adam, tape := train.NewAdam(scope.Params(), train.AdamConfig{}), autograd.NewTape(tensor.CPU{}, autograd.Train)
	for round, found := 1, -1; found != 0; round++ {
		cosines := clip.Match(nn.Unit(tape.Input(figures, 3, 2)), nn.Unit(prompt.On(tape)))
		found = cosines.ArgMax().Ints()[0] // a perfect search
		fmt.Println("round", round, "finds", names[found])
		tape.Backward(model.Preference(cosines.Narrow(0, 0, 1), cosines.Narrow(0, found, 1)))
		check(adam.Update(tape, 0.15))
		tape.Reset()
	}
	// Output:
	// round 1 finds a blob
	// round 2 finds a spike
	// round 3 finds a spike
	// round 4 finds a spike
	// round 5 finds a spike
	// round 6 finds the swan
}
