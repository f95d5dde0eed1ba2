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
	"strings"
)

func (t Task) readFolder(dir string) (Problem, error) {
	paths, err := picturesIn(dir)
	if err != nil {
		return Problem{}, err
	}
	if !t.holds(len(paths)) {
		return Problem{}, fmt.Errorf("%s: found %d PNG or JPEG panels, want %s", dir, len(paths), t.layout())
	}
	return t.readPictures(contextFirst(paths), NoAnswer)
}

// contextFirst moves pictures with "context" in their names to the front, since
// "answer", "candidate" and "choice" would all sort before them.
func contextFirst(paths []string) []string {
	var context, others []string
	for _, path := range paths {
		if strings.Contains(strings.ToLower(filepath.Base(path)), "context") {
			context = append(context, path)
		} else {
			others = append(others, path)
		}
	}
	return append(context, others...)
}

func (t Task) readPictures(paths []string, answer int) (_ Problem, err error) {
	panels := make([]*image.Gray, len(paths))
	for i, path := range paths {
		if panels[i], err = readPicture(path); err != nil {
			return Problem{}, fileError(path, err)
		}
	}
	return t.problem(panels, answer), nil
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
