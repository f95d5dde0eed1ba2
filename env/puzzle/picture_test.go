package puzzle

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gestalt/gestalt/internal/must"
)

func TestInkIsTheAreaMean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 8).Draw(t, "size")
		width, height := 2*size, 2*size
		if rapid.Bool().Draw(t, "uneven") {
			width, height = rapid.IntRange(1, 12).Draw(t, "width"), rapid.IntRange(1, 12).Draw(t, "height")
		}
		whole := image.NewGray(image.Rect(0, 0, width+1, height+1))
		whole.Pix = rapid.SliceOfN(rapid.Uint8(), len(whole.Pix), len(whole.Pix)).Draw(t, "pixels")
		got, want := make([]float32, size*size), make([]float64, size*size)
		Ink(got, size, whole.SubImage(image.Rect(1, 1, width+1, height+1)).(*image.Gray))
		for y := range height * size { // on a grid that both sizes divide
			for x := range width * size {
				want[y/height*size+x/width] += (1 - float64(whole.GrayAt(1+x/size, 1+y/size).Y)/255) / float64(width*height)
			}
		}
		for i := range got {
			if math.Abs(float64(got[i])-want[i]) > 1e-6 {
				t.Fatalf("value %d is %v, want %v", i, got[i], want[i])
			}
		}
	})
}

func TestWriteSheet(t *testing.T) {
	var file bytes.Buffer
	must.Succeed(t, sample(5).WriteSheet(&file))
	sheet, err := png.Decode(&file)
	must.Succeed(t, err)
	for at, want := range map[image.Point]color.RGBA{
		{264, 6}:   {6, 6, 6, 255},       // the second panel's first pixel
		{516, 430}: {255, 255, 255, 255}, // the missing panel
		{175, 800}: answerColor,
	} {
		if got := sheet.At(at.X, at.Y); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
}

func BenchmarkInk(b *testing.B) {
	panel, dst := image.NewGray(image.Rect(0, 0, 160, 160)), make([]float32, 80*80)
	for b.Loop() {
		Ink(dst, 80, panel)
	}
}
