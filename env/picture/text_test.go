package picture

import (
	"testing"

	"github.com/gestalt/gestalt/env"
)

func TestTextKeepsProportions(t *testing.T) {
	wedge := env.Figure{env.NewPiece(0, env.Point{X: 3, Y: 3}, env.Point{X: 5, Y: 5}, env.Point{X: 3, Y: 5})}
	if got, want := Text(wedge, 4), "█▄\n███▄"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
