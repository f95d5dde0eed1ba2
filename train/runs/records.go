package runs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Metrics are named measurements.
type Metrics map[string]float64

// Names lists the metrics in alphabetical order.
func (m Metrics) Names() []string { return slices.Sorted(maps.Keys(m)) }

func (m Metrics) String() string {
	var parts []string
	for _, name := range m.Names() {
		parts = append(parts, fmt.Sprintf("%s %.4g", name, m[name]))
	}
	return strings.Join(parts, ", ")
}

// The splits of a [Record].
const (
	Train      = "train"
	Validation = "validation"
)

// A Record is one line of a [MetricsFile].
type Record struct {
	Stage   string  `json:"stage"`
	Step    int     `json:"step"` // steps done in the stage
	Split   string  `json:"split"`
	Seconds float64 `json:"seconds"` // of training, over all stages and resumptions
	Metrics Metrics `json:"metrics"`
}

// Records are in the order in which they were logged.
type Records []Record

// ReadRecords reads a folder's [MetricsFile]. It leaves out a last line that is still being written.
func ReadRecords(folder string) (records Records, err error) {
	path := filepath.Join(folder, MetricsFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(WholeLines(text)) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var r Record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, number, err)
		}
		records = append(records, r)
	}
	return records, nil
}

// WholeLines returns text up to the end of its last line break.
func WholeLines(text []byte) []byte { return text[:bytes.LastIndexByte(text, '\n')+1] }

// A Curve is one metric's course through one stage.
type Curve struct {
	Stage  string    `json:"stage"`
	Metric string    `json:"metric"`
	Split  string    `json:"split"`
	Steps  []int     `json:"steps"`
	Values []float64 `json:"values"`
}

// Curves regroups the records by stage, metric and split, in order of first appearance.
func (records Records) Curves() (curves []Curve) {
	index := map[[3]string]int{}
	for _, r := range records {
		for _, metric := range r.Metrics.Names() {
			key := [3]string{r.Stage, metric, r.Split}
			if _, seen := index[key]; !seen {
				index[key], curves = len(curves), append(curves, Curve{Stage: r.Stage, Metric: metric, Split: r.Split})
			}
			c := &curves[index[key]]
			c.Steps, c.Values = append(c.Steps, r.Step), append(c.Values, r.Metrics[metric])
		}
	}
	return curves
}
