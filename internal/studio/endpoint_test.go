package studio

import (
	"net/http"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/internal/cudatest"
)

func TestAFullGPUIsALineOfText(t *testing.T) {
	simulator := cudatest.NewSimulator()
	gpu := cudatest.OpenOn(t, simulator).Backend(cuda.FP32)
	simulator.Memory = 0
	s := open(t, func(s *site) { s.options.Backend = gpu })
	s.expect(s.form("/api/trace", nil, "model", "composer", "seed", "1"), http.StatusInternalServerError, "the GPU is out of memory")
	s.expect(s.get("/api/runs"), http.StatusOK, "")
}
