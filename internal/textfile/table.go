package textfile

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
)

// A Row is the cells of a table's line, without space around them or empty ones at its end.
type Row struct {
	Line  int // from 1
	Cells []string
}

// ReadTable reads the rows that are not blank from a file of values parted by
// commas, semicolons or tabs, whichever comes first. Its errors name the file.
func ReadTable(path string) (rows []Row, err error) {
	text, err := Read(path)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, true
	if i := bytes.IndexAny(text, ",;\t"); i >= 0 {
		reader.Comma = rune(text[i])
	}
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			return rows, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		used := 0
		for i, cell := range cells {
			if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
				used = i + 1
			}
		}
		if line, _ := reader.FieldPos(0); used > 0 {
			rows = append(rows, Row{line, cells[:used]})
		}
	}
}
