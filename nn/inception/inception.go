// Package inception is InceptionV3 (Szegedy et al., 2016) up to its pooled
// features, which FID compares. It runs published weights, and does not train.
package inception

import (
	"fmt"

	"github.com/gestalt/gestalt/autograd"
)

const (
	// Side is the size in pixels of the images that the model reads.
	Side = 299
	// Width is the number of features.
	Width = 2048
)

// Model holds each convolution under its name in torchvision.
type Model struct{ convs map[string]conv }

// Forward maps images [batch, Side, Side, 3 or 1], from 0 to 1, to [batch, Width].
func (m *Model) Forward(images *autograd.Var) *autograd.Var {
	x := images.Affine(2, -1).Expand(images.Dim(0), Side, Side, 3)
	x = m.convs["Conv2d_2a_3x3"].shrink(m.convs["Conv2d_1a_3x3"].shrink(x, 2), 1)
	x = maxPool(m.convs["Conv2d_2b_3x3"].keep(x))
	x = maxPool(m.convs["Conv2d_4a_3x3"].shrink(m.convs["Conv2d_3b_1x1"].keep(x), 1)) // [batch, 35, 35, 192]
	for _, stage := range []struct {
		names    []string
		branches func(block, *autograd.Var) []*autograd.Var
	}{
		{[]string{"5b", "5c", "5d"}, block.at35},
		{[]string{"6a"}, block.to17},
		{[]string{"6b", "6c", "6d", "6e"}, block.at17},
		{[]string{"7a"}, block.to8},
		{[]string{"7b", "7c"}, block.at8},
	} {
		for _, name := range stage.names {
			b, in := block{m, "Mixed_" + name}, x
			x = x.Tape().Layer(b.name, func() *autograd.Var { return autograd.Concat(3, stage.branches(b, in)...) })
		}
	}
	return x.Mean(1, 2)
}

// A block is some branches side by side. Its methods are named for the side of its feature map.
type block struct {
	*Model
	name string
}

func (b block) conv(branch string) conv { return b.convs[b.name+".branch"+branch] }

// chain runs a branch's first few convolutions, which keep the map's size.
func (b block) chain(x *autograd.Var, branch string, length int) *autograd.Var {
	for i := range length {
		x = b.conv(fmt.Sprint(branch, "_", i+1)).keep(x)
	}
	return x
}

func (b block) pool(x *autograd.Var) *autograd.Var { return b.conv("_pool").keep(averagePool(x)) }

func (b block) at35(x *autograd.Var) []*autograd.Var {
	return []*autograd.Var{b.conv("1x1").keep(x), b.chain(x, "5x5", 2), b.chain(x, "3x3dbl", 3), b.pool(x)}
}

func (b block) to17(x *autograd.Var) []*autograd.Var {
	return []*autograd.Var{b.conv("3x3").shrink(x, 2), b.conv("3x3dbl_3").shrink(b.chain(x, "3x3dbl", 2), 2), maxPool(x)}
}

func (b block) at17(x *autograd.Var) []*autograd.Var {
	return []*autograd.Var{b.conv("1x1").keep(x), b.chain(x, "7x7", 3), b.chain(x, "7x7dbl", 5), b.pool(x)}
}

func (b block) to8(x *autograd.Var) []*autograd.Var {
	return []*autograd.Var{b.conv("3x3_2").shrink(b.chain(x, "3x3", 1), 2), b.conv("7x7x3_4").shrink(b.chain(x, "7x7x3", 3), 2), maxPool(x)}
}

func (b block) at8(x *autograd.Var) []*autograd.Var {
	short, long := b.chain(x, "3x3", 1), b.chain(x, "3x3dbl", 2)
	return []*autograd.Var{
		b.conv("1x1").keep(x), b.conv("3x3_2a").keep(short), b.conv("3x3_2b").keep(short),
		b.conv("3x3dbl_3a").keep(long), b.conv("3x3dbl_3b").keep(long), b.pool(x),
	}
}
