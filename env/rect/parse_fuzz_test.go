package rect

import (
	"fmt"
	"slices"
	"testing"
)

func FuzzParsePieces(f *testing.F) {
	for _, text := range []string{"1x2:3,2x3:2", " 7 X 5 , 5×7:2,", "1000x1:1000", "1x1:-1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pieces, err := ParsePieces(text)
		if err != nil {
			return
		}
		plain, total := "", 0
		for _, p := range pieces {
			plain, total = plain+fmt.Sprintf("%dx%d:%d,", p.W, p.H, p.Count), total+p.Count
		}
		if again, err := ParsePieces(plain); total < 1 || total > MaxPieces || !slices.Equal(again, pieces) {
			t.Errorf("%q gave %v, but %q gave %v, %v", text, pieces, plain, again, err)
		}
	})
}
