package studio

import (
	"context"
	"net/http"

	"github.com/gestalt/gestalt/eval/study"
)

var errNoStudy = refusal{http.StatusNotFound, "there is no study; start the studio with --data"}

// A turn answers a trial, if it names one, and asks for the next.
type turn struct {
	Participant string
	Trial       int
	Side        study.Side
}

func (s *Server) takeTurn(_ context.Context, t turn) (*study.Trial, error) {
	if s.Study == nil {
		return nil, errNoStudy
	}
	if t.Trial != 0 {
		if err := s.Study.Answer(t.Participant, t.Trial, t.Side); err != nil {
			return nil, err
		}
	}
	return s.Study.Next(t.Participant)
}

// studyResults is nil if there is no study.
func (s *Server) studyResults(*http.Request) (*study.Results, error) {
	if s.Study == nil {
		return nil, nil
	}
	return new(s.Study.Results()), nil
}
