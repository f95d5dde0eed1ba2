package puzzle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"os"
)

// readPicture decodes a picture to grey, as it would look on white paper.
func readPicture(path string) (*image.Gray, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, format, err := image.DecodeConfig(file)
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("not a PNG or JPEG picture")
	} else if err != nil {
		return nil, err
	}
	if pixels := int64(header.Width) * int64(header.Height); pixels < 1 || pixels > MaxPanelPixels {
		return nil, fmt.Errorf("%d×%d is outside the limit of 1 to %d pixels", header.Width, header.Height, MaxPanelPixels)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(file)
	if err != nil {
		return nil, err
	}
	grey, ok := picture.(*image.Gray)
	if !ok {
		grey = image.NewGray(picture.Bounds())
		draw.Draw(grey, grey.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(grey, grey.Rect, picture, grey.Rect.Min, draw.Over)
	}
	if format != "jpeg" {
		return grey, nil
	}
	opening := make([]byte, 1<<16)
	n, _ := file.ReadAt(opening, 0) // most files are shorter
	return upright(grey, orientation(opening[:n])), nil
}

// orientation returns the Exif tag by which a camera says how it was held, or 0.
func orientation(jpeg []byte) int {
	const tag, entryBytes = 0x112, 12
	_, tiff, _ := bytes.Cut(jpeg, []byte("Exif\x00\x00"))
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(uint64(order.Uint32(tiff[4:])), uint64(len(tiff)-2)):]
	entries := directory[2:]
	for i := range min(int(order.Uint16(directory)), len(entries)/entryBytes) {
		if entry := entries[i*entryBytes:]; order.Uint16(entry) == tag {
			return int(order.Uint16(entry[8:]))
		}
	}
	return 0
}

// upright turns and mirrors a picture as a viewer would.
func upright(stored *image.Gray, orientation int) *image.Gray {
	if orientation < 2 || orientation > 8 {
		return stored
	}
	how := [...]struct{ flipX, flipY bool }{2: {true, false}, {true, true}, {false, true}, {false, false}, {false, true}, {true, true}, {true, false}}[orientation]
	width, height := stored.Rect.Dx(), stored.Rect.Dy()
	shown, stepX, stepY := image.NewGray(image.Rect(0, 0, width, height)), 1, width
	if transposed := orientation > 4; transposed {
		shown, stepX, stepY = image.NewGray(image.Rect(0, 0, height, width)), height, 1
	}
	corner := 0
	if how.flipX {
		corner, stepX = (width-1)*stepX, -stepX
	}
	if how.flipY {
		corner, stepY = corner+(height-1)*stepY, -stepY
	}
	for y := range height {
		for x, grey := range row(stored, y) {
			shown.Pix[corner+x*stepX+y*stepY] = grey
		}
	}
	return shown
}
