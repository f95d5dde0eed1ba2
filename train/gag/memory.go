package gag

import (
	"bytes"
	"encoding/gob"

	"github.com/gestalt/gestalt/nn/text"
)

// A memory is the [train.State] of a run. Either part may be nil.
type memory struct {
	replay    *replay
	thesaurus *text.Thesaurus
}

type savedMemory struct {
	Games     []record
	Thesaurus text.Thesaurus
}

func (m memory) MarshalBinary() ([]byte, error) {
	var saved savedMemory
	if m.replay != nil {
		saved.Games = m.replay.games
	}
	if m.thesaurus != nil {
		saved.Thesaurus = *m.thesaurus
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
	return err
}
