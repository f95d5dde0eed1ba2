package puzzle

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gestalt/gestalt/internal/textfile"
)

// AnswersFile is the name of the file that labels a folder of strips, as in
// G1-set: for each picture in order, a line with the index of the odd figure.
const AnswersFile = "answers.csv"

// maxAnswerBytes allows a line its digit, its ending and some stray space.
const maxAnswerBytes = 16

// readStrip cuts a picture into the square figures of an odd-one-out problem.
func readStrip(path string) (Problem, error) {
	strip, err := readPicture(path)
	if err != nil {
		return Problem{}, err
	}
	width, side := strip.Rect.Dx(), strip.Rect.Dy()
	if width%side != 0 || !OddOneOut.holds(width/side) {
		return Problem{}, fmt.Errorf("%d×%d is not a row of squares: want %s", width, side, OddOneOut.layout())
	}
	figures := make([]*image.Gray, width/side)
	for i := range figures {
		figures[i] = image.NewGray(image.Rect(0, 0, side, side))
		for y := range side {
			copy(row(figures[i], y), row(strip, y)[i*side:])
		}
	}
	return OddOneOut.problem(figures, NoAnswer), nil
}

// WriteStrip writes the panels side by side as a PNG like those of G1-set, in
// which white is transparent. They must all have one size.
func (p Problem) WriteStrip(w io.Writer) error {
	panels := p.Panels()
	size, err := commonSize(panels)
	if err != nil {
		return err
	}
	strip := image.NewNRGBA(image.Rect(0, 0, len(panels)*size.X, size.Y))
	for i, panel := range panels {
		for y := range size.Y {
			for x, grey := range row(panel, y) {
				strip.SetNRGBA(i*size.X+x, y, color.NRGBA{grey, grey, grey, 255 * min(^grey, 1)})
			}
		}
	}
	return png.Encode(w, strip)
}

// strips returns the problems of a folder, if it has an AnswersFile.
func strips(dir string) ([]Entry, error) {
	labels := filepath.Join(dir, AnswersFile)
	info, err := os.Stat(labels)
	if os.IsNotExist(err) {
		return nil, nil
	} else if err != nil {
		return nil, fileError(labels, err)
	}
	paths, err := picturesIn(dir)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxAnswerBytes*int64(len(paths)) {
		return nil, fmt.Errorf("%s: %d bytes is too long for the answers of %d pictures", labels, info.Size(), len(paths))
	}
	text, err := textfile.Read(labels)
	if err != nil {
		return nil, err
	}
	lines := strings.Fields(string(text))
	if len(lines) != len(paths) {
		return nil, fmt.Errorf("%s: has %d answers for %d pictures", labels, len(lines), len(paths))
	}
	entries := make([]Entry, len(paths))
	for i, path := range paths {
		answer, err := strconv.Atoi(lines[i])
		if err != nil || answer < 0 {
			return nil, fmt.Errorf("%s: line %d: %.20q is not the index of a figure", labels, i+1, lines[i])
		}
		entries[i] = Entry{File{Path: path, Config: folderName(dir)}, func() (Problem, error) {
			p, err := OddOneOut.Read(path)
			if err == nil && answer >= len(p.Candidates) {
				return Problem{}, fmt.Errorf("%s: has %d figures, but %s gives the answer %d", path, len(p.Candidates), AnswersFile, answer)
			}
			p.Answer = answer
			return p, err
		}}
	}
	return entries, nil
}
