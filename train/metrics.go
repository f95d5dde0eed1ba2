package train

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gestalt/gestalt/internal/finite"
	"github.com/gestalt/gestalt/train/runs"
)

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

// drawEvery is how stale the picture of the curves may be during a run.
const drawEvery = time.Minute

// A metricsLog keeps a run's records in three forms. The metrics file is the
// original, from which the events and the picture are made anew on resuming.
type metricsLog struct {
	folder  string
	file    *os.File
	events  *eventFile
	records runs.Records
	drawn   time.Time
}

// openMetrics drops whatever was logged after the checkpoint being resumed, at which the file had the given size.
func openMetrics(folder string, size int64, began time.Time) (m *metricsLog, err error) {
	m = &metricsLog{folder: folder, drawn: time.Now()}
	if m.file, err = os.OpenFile(filepath.Join(folder, runs.MetricsFile), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return nil, err
	}
	kept, err := io.ReadAll(io.LimitReader(m.file, size))
	if err == nil {
		err = os.Truncate(m.file.Name(), int64(len(runs.WholeLines(kept))))
	}
	if err == nil {
		m.records, err = runs.ReadRecords(folder)
	}
	if err == nil {
		m.events, err = replaceEvents(folder, began, m.records)
	}
	if err != nil {
		return nil, errors.Join(err, m.file.Close())
	}
	return m, nil
}

func (m *metricsLog) add(r runs.Record) error {
	if err := requireFinite(r.Metrics); err != nil {
		return err
	}
	m.records = append(m.records, r)
	err := cmp.Or(json.NewEncoder(m.file).Encode(r), m.events.add(r))
	if err == nil && time.Since(m.drawn) >= drawEvery {
		err = m.draw()
	}
	return err
}

func requireFinite(m Metrics) error {
	for _, name := range m.Names() {
		if !finite.Is(m[name]) {
			return fmt.Errorf("%w in the metric %s", ErrNotFinite, name)
		}
	}
	return nil
}

func (m *metricsLog) draw() error {
	m.drawn = time.Now()
	return drawCurves(filepath.Join(m.folder, runs.CurvesFile), m.records.Curves())
}

// sync makes sure that the metrics are on the disk, and returns their size.
func (m *metricsLog) sync() (int64, error) {
	info, err := m.file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), m.file.Sync()
}

func (m *metricsLog) close() error { return errors.Join(m.draw(), m.events.Close(), m.file.Close()) }
