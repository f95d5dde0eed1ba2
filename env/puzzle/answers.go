package puzzle

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gestalt/gestalt/internal/textfile"
)

// AnswersFile is the name of the file that labels a folder of strips, as in
// G1-set: for each picture in order, a line with the index of the odd figure.
const AnswersFile = "answers.csv"

// The file may have so many bytes for each picture, and so many more for a heading.
const maxAnswerBytes, maxHeadingBytes = 64, 1024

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
	if info.Size() > maxHeadingBytes+maxAnswerBytes*int64(len(paths)) {
		return nil, fmt.Errorf("%s: %d bytes is too long for the answers of %d pictures", labels, info.Size(), len(paths))
	}
	answers, err := readAnswers(labels, len(paths))
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(paths))
	for i, path := range paths {
		answer := answers[i]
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

func readAnswers(path string, pictures int) (answers []int, err error) {
	rows, err := textfile.ReadTable(path)
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		text := strings.Join(row.Cells, ",")
		answer, err := strconv.ParseFloat(text, 64) // NumPy writes 2.000000000000000000e+00
		if heading := err != nil && answers == nil && len(rows)-i > pictures; heading {
			continue
		} else if err != nil || answer != math.Trunc(answer) || answer < 0 || answer >= MaxFigures {
			return nil, fmt.Errorf("%s: line %d: %.20q is not the index of a figure", path, row.Line, text)
		}
		answers = append(answers, int(answer))
	}
	if len(answers) != pictures {
		return nil, fmt.Errorf("%s: has %d answers for %d pictures", path, len(answers), pictures)
	}
	return answers, nil
}
