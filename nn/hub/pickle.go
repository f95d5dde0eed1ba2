package hub

import (
	"errors"
	"fmt"

	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/gopickle/types"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// readPickle reads the format that came before safetensors, which is all that
// some published models have. It runs none of the file's code.
func readPickle(path string) (archive *nn.Archive, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a size or an offset was out of range
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("%s: truncated, or not a file of PyTorch's weights (%w)", path, err)
		}
	}()
	loaded, err := pytorch.Load(path)
	if err != nil {
		return nil, err
	}
	var entries types.Dict
	switch dict := loaded.(type) {
	case *types.Dict:
		entries = *dict
	case *types.OrderedDict:
		for key, entry := range dict.Map {
			entries.Set(key, entry.Value)
		}
	default:
		return nil, errors.New("it holds no dictionary")
	}
	archive = nn.NewArchive()
	for _, entry := range entries {
		if t, ok := entry.Value.(*pytorch.Tensor); ok && floats(t) != nil {
			archive.Put(fmt.Sprint(entry.Key), tensor.FromFloats(tensor.CPU{}, gather(nil, floats(t)[t.StorageOffset:], t.Size, t.Stride), t.Size...))
		}
	}
	return archive, nil
}

// floats is nil for a tensor of integers, which is never a weight.
func floats(t *pytorch.Tensor) []float32 {
	switch storage := t.Source.(type) {
	case *pytorch.FloatStorage:
		return storage.Data
	case *pytorch.HalfStorage:
		return storage.Data
	case *pytorch.BFloat16Storage:
		return storage.Data
	}
	return nil
}

// gather appends a strided tensor's elements in row-major order.
func gather(dst, storage []float32, shape, strides []int) []float32 {
	if len(shape) == 0 {
		return append(dst, storage[0])
	}
	for i := range shape[0] {
		dst = gather(dst, storage[i*strides[0]:], shape[1:], strides[1:])
	}
	return dst
}
