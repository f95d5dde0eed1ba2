package inspect

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/gestalt/gestalt/tensor"
)

func TestNPYKeepsShapeAndValues(t *testing.T) {
	for _, shape := range []tensor.Shape{{}, {6}, {1, 2, 3}} {
		a := Array{Shape: shape, Values: []float32{1, 2, 3, 4, 5, 6}[:shape.Size()]}
		var file bytes.Buffer
		if err := a.WriteNPY(&file); err != nil {
			t.Fatal(err)
		}
		reader, err := npy.NewReader(&file)
		if err != nil {
			t.Fatal(err)
		}
		var values []float32
		if err := reader.Read(&values); err != nil || !slices.Equal(values, a.Values) || !shape.Equal(reader.Header.Descr.Shape) {
			t.Errorf("%v came back as %v %v, %v", a, reader.Header.Descr.Shape, values, err)
		}
	}
}

func TestEachValueIsDrawnInItsTile(t *testing.T) {
	for _, c := range []struct {
		kind    arrayKind
		shape   tensor.Shape
		element int
		tile    image.Point // column and row
		size    image.Point // of a tile, in values
		within  image.Point
	}{
		{imageOrRows, tensor.Shape{2, 4, 4, 3}, 48 + 2*12 + 3*3 + 1, image.Pt(1, 1), image.Pt(4, 4), image.Pt(3, 2)},
		{filterOrRows, tensor.Shape{3, 3, 2, 4}, 1*24 + 2*8 + 4 + 3, image.Pt(3, 1), image.Pt(3, 3), image.Pt(2, 1)},
		{rowsLast, tensor.Shape{2, 3, 3, 5}, 45 + 2*15 + 5 + 4, image.Pt(2, 1), image.Pt(5, 3), image.Pt(4, 1)},
		{imageOrRows, tensor.Shape{4, 1, 5}, 2*5 + 3, image.Pt(0, 0), image.Pt(5, 4), image.Pt(3, 2)},
		{filterOrRows, tensor.Shape{7}, 6, image.Pt(0, 0), image.Pt(7, 1), image.Pt(6, 0)},
		{imageOrRows, tensor.Shape{}, 0, image.Pt(0, 0), image.Pt(1, 1), image.Pt(0, 0)},
	} {
		centre := func(tile, size, within int) int { return gap + tile*(size*maxScale+gap) + within*maxScale + maxScale/2 }
		for value, want := range map[float32]color.RGBA{2: {178, 24, 43, 255}, -2: {33, 102, 172, 255}, 0: {255, 255, 255, 255}, float32(math.Inf(1)): {A: 255}} {
			a := Array{c.shape, make([]float32, c.shape.Size()), c.kind}
			a.Values[c.element] = value
			if got := a.Picture().At(centre(c.tile.X, c.size.X, c.within.X), centre(c.tile.Y, c.size.Y, c.within.Y)); got != want {
				t.Errorf("%v: %v is drawn as %v", c.shape, value, got)
			}
		}
	}
}
