package study

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gestalt/gestalt/internal/textfile"
)

// MaxName is the most characters in a participant's name.
const MaxName = 40

// A Study collects answers. Goroutines may share one.
type Study struct {
	design
	mutex sync.Mutex
	log   *answerLog
	// preferred says, for each trial that a participant has answered, whether they chose the generated figure.
	preferred map[string][]bool
}

// A Side is where a figure is shown.
type Side string

// The sides.
const (
	Left  Side = "left"
	Right Side = "right"
)

// A Trial is one question, with nothing that tells its figures' origins.
type Trial struct {
	Number int    `json:"number"` // from 1
	Of     int    `json:"of"`
	Prompt string `json:"prompt"`
	Left   Shape  `json:"left"`
	Right  Shape  `json:"right"`
}

// Open continues the study in a folder, which no other process may have open.
// If there is none, the error is [io/fs.ErrNotExist].
func Open(dir string) (*Study, error) {
	path := filepath.Join(dir, PairsFile)
	content, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	s := &Study{preferred: map[string][]bool{}}
	if err := json.Unmarshal(content, &s.design); err != nil || len(s.Pairs) == 0 {
		return nil, fmt.Errorf("%s: damaged, or not a study's pairs", path)
	}
	s.log, err = openLog(filepath.Join(dir, AnswersFile), func(a answer) error {
		if want, err := s.interpret(a.Participant, a.Trial, a.Side, a.Time); err != nil {
			return err
		} else if a != want {
			return errors.New("the answer is to other pairs")
		}
		s.count(a)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Close lets another process open the study.
func (s *Study) Close() error { return s.log.close() }

// Next returns a participant's first unanswered trial, or nil after their last.
func (s *Study) Next(participant string) (*Trial, error) {
	participant, err := tidy(participant)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	done := len(s.preferred[participant])
	if err != nil || done == len(s.Pairs) {
		return nil, err
	}
	index, generated := s.deal(participant, done)
	p := s.Pairs[index]
	trial := &Trial{done + 1, len(s.Pairs), p.Prompt, p.Generated, p.Human}
	if generated == Right {
		trial.Left, trial.Right = trial.Right, trial.Left
	}
	return trial, nil
}

// Answer records a choice in the trial that [Study.Next] gives, and returns once
// it is on disk. No trial can be answered twice.
func (s *Study) Answer(participant string, trial int, side Side) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	a, err := s.interpret(participant, trial, side, time.Now().UTC().Format(time.RFC3339))
	if err == nil {
		err = s.log.add(a)
	}
	if err == nil {
		s.count(a)
	}
	return err
}

func (s *Study) interpret(participant string, trial int, side Side, when string) (answer, error) {
	participant, err := tidy(participant)
	switch done := len(s.preferred[participant]); {
	case err != nil:
		return answer{}, err
	case side != Left && side != Right:
		return answer{}, fmt.Errorf("side %.20q is neither left nor right", side)
	case trial != done+1 || trial > len(s.Pairs):
		return answer{}, fmt.Errorf("trial %d is not open: %q has answered %d of %d", trial, participant, done, len(s.Pairs))
	}
	index, generated := s.deal(participant, trial-1)
	return answer{participant, trial, s.Pairs[index].Source, side, side == generated, when}, nil
}

func (s *Study) count(a answer) {
	s.preferred[a.Participant] = append(s.preferred[a.Participant], a.Generated)
}

// deal returns the pair of a participant's i-th trial, and its generated figure's
// side. Each side gets half of them, so a liking for one side favours neither source.
func (s *Study) deal(participant string, i int) (pair int, generated Side) {
	rng := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s", s.Seed, participant))))
	order, sides := rng.Perm(len(s.Pairs)), rng.Perm(len(s.Pairs))
	return order[i], []Side{Left, Right}[(sides[i]+rng.IntN(2))%2]
}

func tidy(name string) (string, error) {
	name = strings.Join(strings.Fields(name), " ")
	if length := utf8.RuneCountInString(name); length < 1 || length > MaxName || !utf8.ValidString(name) {
		return "", fmt.Errorf("a participant's name must have 1 to %d characters", MaxName)
	}
	return name, nil
}
