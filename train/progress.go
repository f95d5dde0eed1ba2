package train

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A meter shows a stage's progress: as a bar on a terminal, and elsewhere as an
// occasional line, which suits a log file.
type meter struct {
	out          io.Writer
	bar          *progressbar.ProgressBar // nil if out is not a terminal
	name         string
	first, steps int
	began, shown time.Time
}

const lineEvery = 15 * time.Second

func newMeter(out io.Writer, name string, first, steps int) *meter {
	m := &meter{out: out, name: name, first: first, steps: steps, began: time.Now(), shown: time.Now()}
	if file, ok := out.(interface{ Fd() uintptr }); ok && term.IsTerminal(int(file.Fd())) {
		m.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionClearOnFinish(), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return m
}

func (m *meter) show(done int, latest Metrics) {
	if done < m.steps && (m.bar != nil || time.Since(m.shown) >= lineEvery) {
		left := time.Since(m.began) / time.Duration(done-m.first) * time.Duration(m.steps-done)
		text := fmt.Sprintf("%s %d/%d, ETA %v  %v", m.name, done, m.steps, left.Round(time.Second), latest)
		if m.bar == nil {
			m.say(text)
			return
		}
		m.bar.Describe(fmt.Sprintf("%.50s", text)) // a longer line would wrap at 80 columns
		_ = m.bar.Set(done)                        // a broken terminal is no reason to stop training
	}
}

// say prints a line that stays.
func (m *meter) say(text string) {
	m.clear()
	fmt.Fprintln(m.out, text)
	m.shown = time.Now()
}

func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}
