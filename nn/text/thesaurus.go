package text

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

const (
	// MaxSenses is the most senses that a [Thesaurus] gives a word.
	MaxSenses = 8
	// MaxThesaurusToken is the highest token that a [Thesaurus] can hold.
	MaxThesaurusToken = math.MaxUint16

	senseBytes = 3
	entryBytes = MaxSenses * senseBytes
)

// A Sense is a word of a [Vocabulary], as a share of another word's meaning.
type Sense struct {
	Token int
	Share float32 // from 0 to 1
}

// A Thesaurus opens a vocabulary. It reads each of many words as a blend of the
// few that have vectors: "stallion" as mostly "horse", and a little "pony".
type Thesaurus struct {
	Words Vocabulary `json:"words"`
	// Entries has MaxSenses senses for each word: a token in two bytes, the low
	// one first, and a share in 255ths. They are packed so that a model loads fast.
	Entries []byte `json:"entries"`
}

// Add appends a word, which must come after the others in the alphabet.
func (t *Thesaurus) Add(word string, senses []Sense) {
	var entry [entryBytes]byte
	for i, sense := range senses {
		binary.LittleEndian.PutUint16(entry[i*senseBytes:], uint16(sense.Token))
		entry[i*senseBytes+2] = byte(sense.Share*255 + 0.5)
	}
	t.Words, t.Entries = append(t.Words, word), append(t.Entries, entry[:]...)
}

func unpack(packed []byte) Sense {
	return Sense{int(binary.LittleEndian.Uint16(packed)), float32(packed[2]) / 255}
}

func (t *Thesaurus) senses(word string) (senses []Sense) {
	if t == nil {
		return nil
	}
	if i, ok := slices.BinarySearch(t.Words, word); ok {
		for packed := range slices.Chunk(t.Entries[i*entryBytes:][:entryBytes], senseBytes) {
			if sense := unpack(packed); sense.Share > 0 {
				senses = append(senses, sense)
			}
		}
	}
	return senses
}

func (t *Thesaurus) validate(v Vocabulary) error {
	if t == nil {
		return nil
	}
	if len(t.Entries) != len(t.Words)*entryBytes {
		return errors.New("the thesaurus does not have one entry for each word")
	}
	for packed := range slices.Chunk(t.Entries, senseBytes) {
		if unpack(packed).Token > len(v) {
			return errors.New("the thesaurus refers to a word that the vocabulary lacks")
		}
	}
	return t.Words.Validate()
}
