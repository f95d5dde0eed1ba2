// Package studio is the page that "gestalt serve" shows, and its server. Each
// view has a Go file here, which calls the public library, and a module in web/.
package studio

import (
	"context"
	"embed"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/gestalt/gestalt/eval/study"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/tensor"
)

//go:embed web
var embedded embed.FS

// Options say what a studio shows, and to whom.
type Options struct {
	Backend          tensor.Backend
	Composer, Solver string   // model files or run folders; empty for the embedded ones
	Runs             []string // run folders, or folders of them
	Hosts            []string // names for this server, besides localhost and its address
}

// A Server is a studio.
type Server struct {
	Composer *compose.Model
	Study    *study.Study // may be set before serving

	options Options
	solver  solve.Network
	queue   queue
	traces  traces
}

// New loads the models.
func New(o Options) (*Server, error) {
	s := &Server{options: o, queue: newQueue()}
	archive, err := pretrained.Tangram(o.Composer)
	if err != nil {
		return nil, err
	}
	if s.Composer, err = compose.Load(archive, o.Backend, compose.Tangram); err != nil {
		return nil, err
	}
	if s.solver, err = solve.Open(o.Solver, o.Backend); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) handler() http.Handler {
	page, _ := fs.Sub(embedded, "web") // the name is valid
	mux, job := http.NewServeMux(), s.queue.job
	mux.Handle("GET /", http.FileServerFS(page))

	mux.Handle("POST /api/compose", job(maxMessage, call(s.compose)))
	mux.Handle("POST /api/drawing/{name}", job(maxMessage, drawFigure))

	mux.Handle("POST /api/puzzle", job(maxUpload, replying(showPuzzle)))
	mux.Handle("POST /api/solve", job(maxUpload, replying(s.solve)))

	mux.Handle("GET /api/models", replying(s.listModels))
	mux.Handle("POST /api/trace", job(maxUpload, replying(s.trace)))
	mux.Handle("GET /api/trace/{id}/{format}", job(0, s.sendTensor))

	mux.Handle("GET /api/runs", replying(s.listRuns))
	mux.Handle("GET /api/run", job(0, replying(s.readRun)))
	mux.Handle("GET /api/run/picture", job(0, s.sendPicture))

	// A participant must not wait behind a search.
	mux.Handle("GET /api/study", replying(s.studyResults))
	mux.Handle("POST /api/study", bounded(maxMessage, call(s.takeTurn)))
	return guard(s.options.Hosts, mux)
}

// Serve answers on the listener until ctx ends, which also cancels the work in hand.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s.handler(),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		WriteTimeout:      5 * time.Minute, // so that a client that stops reading gives up its turn
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, stop := context.WithTimeout(context.Background(), time.Second)
	defer stop()
	server.Shutdown(grace) // a browser's spare connections may outlast it
	return server.Close()
}
