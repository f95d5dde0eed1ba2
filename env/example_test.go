package env_test

import (
	"fmt"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
)

func Example() {
	var s env.State = tangram.New()
	for !s.Done() {
		s = s.Step(s.Legal(nil)[0])
	}
	pixels := make([]float32, 48*48)
	env.Raster{Height: 48, Width: 48}.Silhouette(pixels, s)
	fmt.Printf("%d pieces, area %.0f, %+v\n", s.Len(), env.FigureOf(s).Area(), s.Spec())
	// Output: 7 pieces, area 128, {Actions:3620 Shapes:34 Kinds:5 MaxPieces:7}
}
