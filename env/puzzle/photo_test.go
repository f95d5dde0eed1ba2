package puzzle

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/internal/must"
)

// exif is a segment with a width and then an orientation.
func exif(mark string, order binary.AppendByteOrder, orientation uint16) []byte {
	segment := order.AppendUint32(order.AppendUint16([]byte("\xff\xe1\x00\x2eExif\x00\x00"+mark), 42), 8)
	for _, word := range []uint16{2, 0x100, 3, 0, 0, 24, 0, 0x112, 3, 0, 0, orientation, 0, 0, 0} {
		segment = order.AppendUint16(segment, word)
	}
	return segment
}

func TestAPhotographIsReadAsAViewerShowsIt(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 24, 16)) // blocks 1 2 3 above 4 5 6
	for i := range stored.Pix {
		stored.Pix[i] = uint8(40 * (1 + i%24/8 + i/24/8*3))
	}
	var photo bytes.Buffer
	must.Succeed(t, jpeg.Encode(&photo, stored, &jpeg.Options{Quality: 100}))
	for i, want := range []string{"123/456/", "321/654/", "654/321/", "456/123/", "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/", "123/456/"} {
		for mark, order := range map[string]binary.AppendByteOrder{"II": binary.LittleEndian, "MM": binary.BigEndian} {
			file := slices.Insert(bytes.Clone(photo.Bytes()), 2, exif(mark, order, uint16(i+1))...)
			shown, got := must.Have(readPicture(save(t, t.TempDir(), "photo.jpg", file))), ""
			for y := 4; y < shown.Rect.Dy(); y, got = y+8, got+"/" {
				for x := 4; x < shown.Rect.Dx(); x += 8 {
					got += fmt.Sprint((int(shown.GrayAt(x, y).Y) + 20) / 40)
				}
			}
			if got != want {
				t.Errorf("orientation %d in %s: got %s, want %s", i+1, mark, got, want)
			}
		}
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(exif("MM", binary.BigEndian, 6))
	f.Fuzz(func(t *testing.T, file []byte) {
		stored := &image.Gray{Pix: []uint8{1, 2, 3, 4, 5, 6}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
		if shown := upright(stored, orientation(file)); !slices.Equal(slices.Sorted(slices.Values(shown.Pix)), stored.Pix) {
			t.Errorf("the pixels became %v", shown.Pix)
		}
	})
}
