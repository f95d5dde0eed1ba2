package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gestalt/gestalt/internal/atomicfile"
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
}

const (
	positionArray = "position"
	stateArray    = "state"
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
	for i, p := range slices.Concat(l.Params, l.Extra) {
		name := fmt.Sprint(i, "/", p.Name) // weights from different scopes may share a name
		all["weights/"+name] = p.Value
		if l.Best != nil {
			all["best/"+name] = l.bestWeights()[i]
		}
	}
	for name, slot := range l.slots() {
		all[name+"/mean"], all[name+"/square"] = slot.mean, slot.square
	}
	return all
}

// save writes a checkpoint, and keeps the one before in case this one is damaged.
func (l *loop) save() (err error) {
	if l.MetricsSize, err = l.metrics.size(); err != nil {
		return err
	}
	l.Seconds, l.AdamSteps = l.seconds(), nil
	for _, slot := range l.slots() {
		l.AdamSteps = append(l.AdamSteps, slot.steps)
	}
	a := nn.NewArchive()
	for name, t := range l.tensors() {
		a.Put(name, t)
	}
	text, err := json.Marshal(l.position)
	if err != nil {
		return err
	}
	a.PutBytes(positionArray, text)
	if l.State != nil {
		state, err := l.State.MarshalBinary()
		if err != nil {
			return err
		}
		a.PutBytes(stateArray, state)
	}
	a.Metadata[checksumKey] = checksum(a)

	latest := filepath.Join(l.Out, checkpointFile)
	if l.latestIsSound {
		if err := os.Rename(latest, filepath.Join(l.Out, previousFile)); err != nil {
			return err
		}
	}
	err = atomicfile.Write(latest, a.Write)
	l.latestIsSound = err == nil
	return err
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
	for _, name := range []string{checkpointFile, previousFile} {
		path := filepath.Join(l.Out, name)
		a, err := nn.ReadArchive(path)
		if err == nil && a.Metadata[checksumKey] != checksum(a) {
			err = fmt.Errorf("%s: damaged: its checksum does not match", path)
		}
		switch {
		case err == nil:
			if damage != nil {
				fmt.Fprintf(l.Progress, "%v; resuming from the checkpoint before\n", damage)
			}
			l.latestIsSound = name == checkpointFile
			return l.restore(a)
		case damage == nil && !errors.Is(err, fs.ErrNotExist):
			damage = err
		}
	}
	return damage
}

func (l *loop) restore(a *nn.Archive) error {
	if err := json.Unmarshal(a.Bytes(positionArray), &l.position); err != nil {
		return err
	}
	if l.Stage > len(l.Stages) {
		return fmt.Errorf("%s: the checkpoint is past the recipe's last stage", l.Out)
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
