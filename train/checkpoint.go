package train

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/internal/memory"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// A position is how far a run has come.
type position struct {
	Stage       int      `json:"stage"`
	Step        int      `json:"step"`    // the next one
	Seconds     float64  `json:"seconds"` // of training, over all resumptions
	MetricsSize int64    `json:"metrics_size"`
	Best        *float64 `json:"best"`   // of the stage's KeepBest metric
	Logged      means    `json:"logged"` // since the last record
	AdamSteps   []int    `json:"adam_steps"`
	DeviceName  string   `json:"device"`
}

// A checkpoint is a model file, with more arrays under [nn.TrainingPrefix].
const (
	positionArray = nn.TrainingPrefix + "position"
	stateArray    = nn.TrainingPrefix + "state"
	checksumKey   = "crc32"
)

// slots yields the weights of the current stage's optimisers, with a name for each.
func (l *loop) slots() iter.Seq2[string, *adamSlot] {
	return func(yield func(string, *adamSlot) bool) {
		if l.Stage == len(l.Stages) {
			return
		}
		for i, optimizer := range l.Stages[l.Stage].Optimizers {
			for j := range optimizer.slots {
				if !yield(fmt.Sprintf("adam%d/%d/%s", i, j, optimizer.slots[j].Name), &optimizer.slots[j]) {
					return
				}
			}
		}
	}
}

// tensors names all that a checkpoint at the current position holds.
func (l *loop) tensors() map[string]*tensor.Tensor {
	all := map[string]*tensor.Tensor{}
	for i, p := range l.weights() {
		name := fmt.Sprint(i, "/", p.Name) // weights from different scopes may share a name
		if i < len(l.Params) {
			all[p.Name] = p.Value
		} else {
			all[nn.TrainingPrefix+"extra/"+name] = p.Value
		}
		if l.Best != nil {
			all[nn.TrainingPrefix+"best/"+name] = l.bestWeights()[i]
		}
	}
	for name, slot := range l.slots() {
		all[nn.TrainingPrefix+name+"/mean"], all[nn.TrainingPrefix+name+"/square"] = slot.mean, slot.square
	}
	return all
}

// writeCheckpoint keeps the one before, in case this one is damaged.
// Wherever it is cut short, a sound one remains.
func (l *loop) writeCheckpoint() error {
	a, err := l.checkpoint()
	if err != nil {
		return err
	}
	latest, next := filepath.Join(l.Out, nn.CheckpointFile), filepath.Join(l.Out, nextFile)
	err = atomicfile.Write(next, a.Write)
	if err == nil && l.sound == latest {
		err = os.Rename(latest, filepath.Join(l.Out, previousFile))
	}
	if err == nil {
		err, l.sound = os.Rename(next, latest), latest
	}
	return err
}

func (l *loop) checkpoint() (a *nn.Archive, err error) {
	if err := cmp.Or(l.requireFiniteWeights(), requireFinite(maps.Clone(l.Logged).take())); err != nil {
		return nil, err
	}
	if l.MetricsSize, err = l.metrics.sync(); err != nil {
		return nil, err
	}
	l.Seconds, l.DeviceName, l.AdamSteps = l.seconds(), l.hardware(), nil
	for _, slot := range l.slots() {
		l.AdamSteps = append(l.AdamSteps, slot.steps)
	}
	if a, err = nn.NewModelArchive(l.Kind, l.Model, nil); err != nil {
		return nil, err
	}
	for name, t := range l.tensors() {
		if err := memory.Check(t.Size()); err != nil {
			return nil, fmt.Errorf("checkpoint: %w", err)
		}
		a.Put(name, t)
	}
	text, err := json.Marshal(l.position)
	if err != nil {
		return nil, err
	}
	a.PutBytes(positionArray, text)
	if l.State != nil {
		state, err := l.State.MarshalBinary()
		if err != nil {
			return nil, err
		}
		a.PutBytes(stateArray, state)
	}
	a.Metadata[checksumKey] = checksum(a)
	return a, nil
}

func checksum(a *nn.Archive) string {
	hash := crc32.NewIEEE()
	for _, name := range a.Names() {
		fmt.Fprint(hash, name, a.Shape(name))
		hash.Write(a.Bytes(name))
	}
	return strconv.FormatUint(uint64(hash.Sum32()), 16)
}

// resume loads the newest sound checkpoint, if any was written.
func (l *loop) resume() error {
	var damage error
	for _, name := range []string{nn.CheckpointFile, previousFile} {
		path := filepath.Join(l.Out, name)
		a, err := nn.ReadArchive(path)
		if err == nil && a.Metadata[checksumKey] != checksum(a) {
			err = fmt.Errorf("%s: damaged: its checksum does not match", path)
		} else if err == nil {
			_, err = a.Kind(l.Kind)
		}
		switch {
		case err == nil:
			if damage != nil {
				fmt.Fprintf(l.Progress, "%v; resuming from the checkpoint before\n", damage)
			}
			l.sound = path
			return l.restore(a)
		case damage == nil && !errors.Is(err, fs.ErrNotExist):
			damage = err
		}
	}
	return damage
}

// fits reports whether the position is one that the recipe passes through.
func (l *loop) fits() bool {
	if l.Stage < 0 || l.Stage > len(l.Stages) || l.Step < 0 || l.Logged == nil {
		return false
	}
	return len(maps.Collect(l.slots())) == len(l.AdamSteps) && (l.Stage == len(l.Stages) || l.Step <= l.Stages[l.Stage].Steps)
}

func (l *loop) restore(a *nn.Archive) error {
	if err := json.Unmarshal(a.Bytes(positionArray), &l.position); err != nil {
		return err
	}
	if !l.fits() {
		return fmt.Errorf("%s: the checkpoint is at step %d of stage %d, which does not fit the recipe", l.Out, l.Step, l.Stage)
	}
	if now := l.hardware(); now != l.DeviceName && l.Stage < len(l.Stages) {
		fmt.Fprintf(l.Progress, "the run was on %s; on %s its rounding may differ\n", l.DeviceName, now)
	}
	for name, t := range l.tensors() {
		if err := a.Get(name, t); err != nil {
			return err
		}
	}
	steps := l.AdamSteps
	for _, slot := range l.slots() {
		slot.steps, steps = steps[0], steps[1:]
	}
	if l.State != nil {
		return l.State.UnmarshalBinary(a.Bytes(stateArray))
	}
	return nil
}
