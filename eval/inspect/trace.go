package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/tensor"
)

// Root is the name of the layer that is the whole model.
const Root = "(model)"

// A Trace is all that one pass through a model left behind.
type Trace struct {
	// Input and Objective say in words what the model read, and what the gradients are of.
	Input, Objective string
	// Layers is the tree, depth first from [Root], in the order in which the layers ran.
	Layers []*Layer

	root   *Layer
	byPath map[string]*Layer
}

// A Layer is one place in a model's tree of paths.
type Layer struct {
	Name  string `json:"name"`
	Depth int    `json:"depth"`
	// Shape is that of the output. A layer that ran more than once shows its last call, a
	// group that is not itself a layer shows its last layer, and one that never ran has none.
	Shape tensor.Shape `json:"shape"`
	Calls int          `json:"calls"`
	// Params counts the layer's own trainable numbers, and TotalParams those below it too.
	Params      int `json:"params"`
	TotalParams int `json:"total_params"`

	*Statistics             // of the output
	Gradient    *Statistics `json:"gradient,omitempty"` // nil if none reached the output

	Cost          // forward, with the layers below
	Backward Cost `json:"backward"`

	// Tensors lists the names that [Layer.Array] takes.
	Tensors []string `json:"tensors"`

	parent    *Layer
	children  []*Layer
	result    *result
	attention *Array
	weights   []namedArray
	nodes     []*node
}

// A Cost is work and the time it took. Only products count as FLOPs.
type Cost struct {
	FLOPs   int64   `json:"flops"`
	Seconds float64 `json:"seconds"`
	GFLOPS  float64 `json:"gflops"` // achieved: FLOPs/Seconds, in billions
}

type namedArray struct {
	name string
	Array
}

func newTrace() *Trace {
	root := &Layer{Name: Root}
	return &Trace{root: root, byPath: map[string]*Layer{"": root}}
}

// split separates the last part of a path.
func split(path string) (parent, name string) {
	dot := strings.LastIndexByte(path, '.')
	return path[:max(0, dot)], path[dot+1:]
}

// at returns the layer at a path, and adds it to the tree if it is new.
func (t *Trace) at(path string) *Layer {
	if t.byPath[path] == nil {
		above, _ := split(path)
		parent := t.at(above)
		t.byPath[path] = &Layer{Name: path, Depth: parent.Depth + 1, parent: parent}
		parent.children = append(parent.children, t.byPath[path])
	}
	return t.byPath[path]
}

// finish derives the summaries of a layer and those below it, and lists them.
func (t *Trace) finish(l *Layer) {
	t.Layers = append(t.Layers, l)
	if l.result != nil {
		l.Shape, l.Statistics = l.result.output.Shape, new(l.result.output.Statistics())
		if l.result.gradient != nil {
			l.Gradient = new(l.result.gradient.Statistics())
		}
	}
	for _, cost := range []*Cost{&l.Cost, &l.Backward} {
		if cost.Seconds > 0 {
			cost.GFLOPS = float64(cost.FLOPs) / cost.Seconds / 1e9
		}
	}
	l.Tensors = []string{}
	for _, a := range l.arrays() {
		l.Tensors = append(l.Tensors, a.name)
	}
	for _, child := range l.children {
		t.finish(child)
	}
}

// Layer finds a layer by name. The empty name is [Root].
func (t *Trace) Layer(name string) (*Layer, error) {
	if name == Root {
		name = ""
	}
	nearest := name
	for t.byPath[nearest] == nil {
		nearest, _ = split(nearest)
	}
	l := t.byPath[nearest]
	if nearest == name {
		return l, nil
	}
	if l.children == nil {
		return nil, fmt.Errorf("no layer %q; %s has none inside it", name, l.Name)
	}
	var names []string
	for _, child := range l.children {
		names = append(names, child.Name)
	}
	return nil, fmt.Errorf("no layer %q; %s has %s", name, l.Name, strings.Join(names, ", "))
}

// Tree returns the layer and those up to so many levels below it, depth first.
func (l *Layer) Tree(levels int) []*Layer {
	tree := []*Layer{l}
	for _, child := range l.children {
		if levels > 0 {
			tree = append(tree, child.Tree(levels-1)...)
		}
	}
	return tree
}

func (l *Layer) cost(backward bool) *Cost {
	if backward {
		return &l.Backward
	}
	return &l.Cost
}

func (l *Layer) arrays() (all []namedArray) {
	if l.result != nil {
		all = append(all, namedArray{"output", l.result.output})
		if l.result.gradient != nil {
			all = append(all, namedArray{"gradient", *l.result.gradient})
		}
	}
	if l.attention != nil {
		all = append(all, namedArray{"attention", *l.attention})
	}
	return append(all, l.weights...)
}

// Array returns one of the layer's Tensors, which the caller must not change:
//
//   - "output", and "gradient", which is the output's;
//   - "attention", as [batch, heads, queries, keys];
//   - a weight by its last name, such as "weight" or "bias", and its gradient as "weight.gradient".
func (l *Layer) Array(name string) (Array, error) {
	if i := slices.Index(l.Tensors, name); i >= 0 {
		return l.arrays()[i].Array, nil
	}
	return Array{}, fmt.Errorf("layer %s has no tensor %q; it has %v", l.Name, name, l.Tensors)
}
