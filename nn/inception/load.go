package inception

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gestalt/gestalt/internal/hubcache"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// Published names torchvision's ImageNet weights on the Hugging Face Hub.
const Published = "timm/inception_v3.tv_in1k"

// The size of InceptionV3, without its classifiers.
const convolutions, filterWeights = 94, 21_751_136

// Load reads one of timm's InceptionV3 checkpoints from a folder or by hub name.
// Downloads are announced to progress, which may be nil.
func Load(ctx context.Context, b tensor.Backend, name string, progress io.Writer) (*Model, error) {
	files, err := hubcache.Open(name, progress)
	if err != nil {
		return nil, err
	}
	path, err := files.File(ctx, nn.ModelFile)
	if err != nil {
		return nil, err
	}
	archive, err := nn.ReadArchive(path)
	if err != nil {
		return nil, err
	}
	m, weights := &Model{map[string]conv{}}, 0
	for _, tensorName := range archive.Names() {
		layer, isFilter := strings.CutSuffix(tensorName, ".conv.weight")
		if shape := archive.Shape(tensorName); isFilter && len(shape) == 4 && !strings.HasPrefix(layer, "Aux") {
			if m.convs[layer], err = readConv(archive, b, layer); err != nil {
				return nil, err
			}
			weights += shape.Size()
		}
	}
	if len(m.convs) != convolutions || weights != filterWeights {
		return nil, fmt.Errorf("%s: not InceptionV3: it has %d convolutions with %d weights", name, len(m.convs), weights)
	}
	return m, nil
}

func readConv(a *nn.Archive, b tensor.Backend, layer string) (c conv, err error) {
	shape := a.Shape(layer + ".conv.weight") // [out, in, height, width]
	filters, err := a.Floats(layer+".conv.weight", shape)
	var norm [4][]float32
	for i, part := range []string{"weight", "bias", "running_mean", "running_var"} {
		if err == nil {
			norm[i], err = a.Floats(layer+".bn."+part, shape[:1])
		}
	}
	if err != nil {
		return c, err
	}
	gain, bias, mean, variance, each := norm[0], norm[1], norm[2], norm[3], shape[1:].Size()
	for out := range bias {
		scale := gain[out] / float32(math.Sqrt(float64(variance[out])+1e-3))
		bias[out] -= mean[out] * scale
		for i := range each {
			filters[out*each+i] *= scale
		}
	}
	arranged := tensor.FromFloats(tensor.CPU{}, filters, shape...).Permute(2, 3, 1, 0)
	c = conv{shape[2], shape[3], tensor.FromFloats(b, arranged.Floats(), arranged.Shape()...), tensor.FromFloats(b, bias, len(bias))}
	if c.height != c.width {
		c.weight = c.weight.Reshape(each, len(bias))
	}
	return c, nil
}
