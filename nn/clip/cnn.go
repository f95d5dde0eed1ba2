package clip

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// CNNConfig is the size of a convolutional image tower: 3×3 filters, each with
// batch norm and ReLU. From a few hundred figures it learns more than a ViT does.
type CNNConfig struct {
	Side     int   `json:"side" toml:"side"`         // of the silhouette, in pixels
	Channels []int `json:"channels" toml:"channels"` // of each layer
	Strides  []int `json:"strides" toml:"strides"`
}

// Validate implements [nn.Config].
func (c CNNConfig) Validate() error {
	if len(c.Strides) != len(c.Channels) {
		return fmt.Errorf("%d strides for %d layers of channels", len(c.Strides), len(c.Channels))
	}
	err := cmp.Or(nn.Within("side", c.Side, 1, 1024), nn.Within("the number of layers", len(c.Channels), 0, 64))
	for i, channels := range c.Channels {
		err = cmp.Or(err, nn.Within("channels", channels, 1, 4096), nn.Within("stride", c.Strides[i], 1, 3))
	}
	return err
}

// cnn keeps its whole last feature map, since where a part lies tells what it is.
type cnn struct {
	path   string
	layers nn.Sequence
}

func newCNN(s nn.Scope, c CNNConfig) (tower *cnn, features int) {
	tower = &cnn{path: s.Path()}
	side, in := c.Side, 1
	for i, out := range c.Channels {
		s := s.At("layers", i)
		conv := nn.NewConvProjection(s.In("conv"), in, out, nn.Filter{Size: 3, Stride: c.Strides[i], Pad: 1})
		tower.layers = append(tower.layers, conv, nn.NewBatchNorm(s.In("norm"), out), nn.Activation(tensor.ReLU))
		side, in = (side-1)/c.Strides[i]+1, out
	}
	return tower, side * side * in
}

// Forward maps [batch, side, side, 1] to [batch, features].
func (c *cnn) Forward(x *autograd.Var) *autograd.Var {
	return x.Tape().Layer(c.path, func() *autograd.Var { return c.layers.Forward(x).Reshape(x.Dim(0), -1) })
}
