package train

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// String lists the metrics in alphabetical order.
func (m Metrics) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(m)) {
		parts = append(parts, fmt.Sprintf("%s %.4g", name, m[name]))
	}
	return strings.Join(parts, ", ")
}

// means averages what steps log.
type means map[string]mean

type mean struct {
	Sum   float64 `json:"sum"`
	Count float64 `json:"count"`
}

func (m means) add(name string, value float64) {
	m[name] = mean{m[name].Sum + value, m[name].Count + 1}
}

// take returns the means since the last call.
func (m means) take() Metrics {
	result := Metrics{}
	for name, mean := range m {
		result[name] = mean.Sum / mean.Count
	}
	clear(m)
	return result
}

// A Record is one line of a run's metrics.jsonl.
type Record struct {
	Stage   string  `json:"stage"`
	Step    int     `json:"step"`  // steps done in the stage
	Split   string  `json:"split"` // "train" or "validation"
	Seconds float64 `json:"seconds"`
	Metrics Metrics `json:"metrics"`
}

type metricsLog struct{ *os.File }

// openMetrics drops whatever was logged after the checkpoint being resumed.
func openMetrics(path string, size int64) (metricsLog, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > size {
		if err := os.Truncate(path, size); err != nil {
			return metricsLog{}, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return metricsLog{file}, err
}

func (m metricsLog) add(r Record) error {
	for name, value := range r.Metrics {
		if !finite(value) {
			return fmt.Errorf("%s is %v", name, value)
		}
	}
	return json.NewEncoder(m).Encode(r)
}

func (m metricsLog) size() (int64, error) {
	info, err := m.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
