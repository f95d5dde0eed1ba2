package study

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gofrs/flock"
)

// An answer is one line of [AnswersFile].
type answer struct {
	Participant string `json:"participant"`
	Trial       int    `json:"trial"`
	Source      string `json:"source"`
	Side        Side   `json:"side"`
	Generated   bool   `json:"generated"` // the chosen figure was the model's
	Time        string `json:"time"`
}

// An answerLog is a file of answers that only grows.
type answerLog struct {
	lock *flock.Flock
	file *os.File
	size int64 // of its whole lines
}

// openLog passes each saved answer to replay.
func openLog(path string, replay func(answer) error) (*answerLog, error) {
	l := &answerLog{lock: flock.New(path + ".lock")}
	locked, err := l.lock.TryLock()
	if !locked {
		return nil, cmp.Or(err, fmt.Errorf("%s: another process is collecting these answers", path))
	}
	if l.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666); err == nil {
		err = l.read(replay)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *answerLog) read(replay func(answer) error) error {
	content, err := io.ReadAll(l.file)
	if err != nil {
		return err
	}
	number := 0
	for line := range bytes.Lines(content) {
		number++
		var a answer
		text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		err, ended := json.Unmarshal(text, &a), line[len(line)-1] == '\n'
		if err != nil && !ended && !bytes.HasSuffix(text, []byte("}")) {
			return l.file.Truncate(l.size) // a crash cut it short, so it was never acknowledged
		} else if err == nil {
			err = replay(a)
		}
		if err != nil && len(text) > 0 {
			return fmt.Errorf("%s: line %d: %w", l.file.Name(), number, err)
		}
		if l.size += int64(len(line)); !ended {
			return l.write(nil)
		}
	}
	return nil
}

func (l *answerLog) add(a answer) error {
	line, err := json.Marshal(a)
	if err != nil {
		return err
	}
	if !l.intact() {
		return fmt.Errorf("%s: another program has changed it, so the answer is not saved; open the study again", l.file.Name())
	}
	return l.write(line)
}

// intact reports whether the file is where and as long as it was left. Once an editor has
// saved it, a write would go to a file with no name, or into the middle of a line.
func (l *answerLog) intact() bool {
	ours, _ := l.file.Stat()
	named, _ := os.Stat(l.file.Name())
	return os.SameFile(ours, named) && named.Size() == l.size
}

// write adds a whole line or nothing.
func (l *answerLog) write(line []byte) error {
	written, err := l.file.WriteAt(append(line, '\n'), l.size)
	if err = cmp.Or(err, l.file.Sync()); err != nil {
		return errors.Join(err, l.file.Truncate(l.size))
	}
	l.size += int64(written)
	return nil
}

func (l *answerLog) close() error { return errors.Join(l.file.Close(), l.lock.Close()) }
