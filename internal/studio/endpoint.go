package studio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/internal/memory"
)

// An endpoint is a handler whose error becomes a line of plain text.
type endpoint func(w http.ResponseWriter, r *http.Request) error

// A refusal is an error with a status other than 400.
type refusal struct {
	status int
	reason string
}

func (r refusal) Error() string { return r.reason }

// run makes an error of the panic with which a GPU fails, or memory runs out.
func (e endpoint) run(w http.ResponseWriter, r *http.Request) (err error) {
	defer cuda.Recover(&err)
	defer memory.Recover(&err)
	return e(w, r)
}

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := e.run(w, r)
	if err == nil {
		return
	}
	reply := refusal{http.StatusBadRequest, err.Error()}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		reply = refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is larger than the limit of %g MiB", float64(large.Limit)/(1<<20))}
	} else if errors.As(err, new(*fs.PathError)) || errors.As(err, new(*cuda.Error)) || errors.As(err, new(*memory.Error)) {
		reply.status = http.StatusInternalServerError
	}
	errors.As(err, &reply)
	http.Error(w, reply.reason, reply.status)
}

// replying makes an endpoint that answers in JSON.
func replying[Reply any](f func(r *http.Request) (Reply, error)) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		reply, err := f(r)
		if err != nil {
			return err
		}
		return sendJSON(w, reply)
	}
}

func sendJSON[Reply any](w http.ResponseWriter, reply Reply) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(reply)
}

// call makes an endpoint that also reads JSON.
func call[Message, Reply any](f func(context.Context, Message) (Reply, error)) endpoint {
	return replying(func(r *http.Request) (reply Reply, err error) {
		message, err := decode[Message](r)
		if err != nil {
			return reply, err
		}
		return f(r.Context(), message)
	})
}

func decode[Message any](r *http.Request) (message Message, err error) {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&message); err != nil {
		return message, fmt.Errorf("cannot read the request: %w", err)
	}
	return message, nil
}
