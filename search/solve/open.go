package solve

import (
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ablation"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/tensor"
)

// Open loads a model of any kind from a file or a run folder, or the embedded
// one if path is empty.
func Open(path string, b tensor.Backend) (Network, error) {
	read := pretrained.Solver
	if path != "" {
		read = func() (*nn.Archive, error) { return nn.ReadModel(path) }
	}
	archive, err := read()
	if err != nil {
		return nil, err
	}
	network, _, err := Load(archive, b)
	return network, err
}

// Load is [Open] for a file that has been read. It also returns the weights.
func Load(archive *nn.Archive, b tensor.Backend) (Network, nn.Params, error) {
	kind, err := archive.Kind(contrastive.Kind, ucgs.Kind, ablation.Kind)
	if err != nil {
		return nil, nil, err
	}
	switch kind {
	case ucgs.Kind:
		return load(archive, b, kind, ucgs.New, NewLikelihood)
	case ablation.Kind:
		return load(archive, b, kind, ablation.New, NewAblation)
	}
	return load(archive, b, kind, contrastive.New, NewContrastive)
}

func load[M any, C nn.Config, N Network](a *nn.Archive, b tensor.Backend, kind string, build func(nn.Scope, C) M, wrap func(M, tensor.Backend) N) (Network, nn.Params, error) {
	model, params, err := nn.Load(a, b, kind, build)
	if err != nil {
		return nil, nil, err
	}
	return wrap(model, b), params, nil
}
