package gag

import (
	"bytes"
	"encoding/gob"
	"time"

	"github.com/gestalt/gestalt/nn/text"
)

// A memory is the [train.State] of a run. Any part may be nil.
type memory struct {
	replay    *replay
	thesaurus *text.Thesaurus
	spent     *time.Duration
}

type savedMemory struct {
	Games     []record
	Thesaurus text.Thesaurus
	Spent     time.Duration
}

func (m memory) MarshalBinary() ([]byte, error) {
	var saved savedMemory
	if m.replay != nil {
		saved.Games = m.replay.games
	}
	if m.thesaurus != nil {
		saved.Thesaurus = *m.thesaurus
	}
	if m.spent != nil {
		saved.Spent = *m.spent
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(saved)
	return data.Bytes(), err
}

func (m memory) UnmarshalBinary(data []byte) error {
	var saved savedMemory
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&saved)
	if m.replay != nil {
		m.replay.games = saved.Games
	}
	if m.thesaurus != nil {
		*m.thesaurus = saved.Thesaurus
	}
	if m.spent != nil {
		*m.spent = saved.Spent
	}
	return err
}
