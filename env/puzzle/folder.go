package puzzle

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"os"
	"path/filepath"
)

func readFolder(dir string) (Problem, error) {
	entries, err := visibleEntries(dir)
	if err != nil {
		return Problem{}, err
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && hasExtension(entry.Name(), ".png", ".jpg", ".jpeg") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if len(paths) != matrixPanels {
		return Problem{}, fmt.Errorf("%s: found %d PNG or JPEG panels, want %d of context and then %d candidates",
			dir, len(paths), MatrixContext, MatrixCandidates)
	}
	panels := make([]*image.Gray, len(paths))
	for i, path := range paths {
		if panels[i], err = readPicture(path); err != nil {
			return Problem{}, fileError(path, err)
		}
	}
	return newMatrix(panels, NoAnswer), nil
}

// readPicture decodes a picture to grey, as it would look on white paper.
func readPicture(path string) (*image.Gray, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, _, err := image.DecodeConfig(file)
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
	if grey, ok := picture.(*image.Gray); ok {
		return grey, nil
	}
	grey := image.NewGray(picture.Bounds())
	draw.Draw(grey, grey.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(grey, grey.Rect, picture, grey.Rect.Min, draw.Over)
	return grey, nil
}
