package inspect

import (
	"fmt"
	"io"
	"strings"

	"github.com/gestalt/gestalt/tensor"
)

// A node of the graph is an op, or a value that no op made.
type node struct {
	id      int
	label   string
	role    role
	shape   tensor.Shape
	tracked bool // whether a gradient can flow back through it
	layer   *Layer
	inputs  []*node
}

// A role is how a node is drawn.
type role string

const (
	opRole     role = `shape=box, fillcolor="#ffffff"`
	weightRole role = `shape=ellipse, fillcolor="#fde3c8"`
	inputRole  role = `shape=ellipse, fillcolor="#d8e8f5"`
)

// WriteDOT writes the layer's part of the autograd graph for Graphviz, with a
// frame around each layer. Gradients flow back along the solid edges.
func (l *Layer) WriteDOT(w io.Writer) error {
	var dot strings.Builder
	dot.WriteString("digraph {\n\tfontname=Helvetica; labeljust=l; color=gray\n\tnode [fontname=Helvetica, style=filled]\n")
	drawn := map[*node]bool{}
	ops := l.writeCluster(&dot, "\t", drawn)
	for _, op := range ops {
		for _, from := range op.inputs {
			if !drawn[from] {
				drawn[from] = true
				from.write(&dot, "\t", "from "+from.layer.Name, inputRole)
			}
			style := map[bool]string{false: " [style=dashed]"}[from.tracked]
			fmt.Fprintf(&dot, "\tn%d -> n%d%s\n", from.id, op.id, style)
		}
	}
	_, err := io.WriteString(w, dot.String()+"}\n")
	return err
}

// writeCluster returns the nodes that it has drawn.
func (l *Layer) writeCluster(dot *strings.Builder, indent string, drawn map[*node]bool) (nodes []*node) {
	name := l.Name
	if indent != "\t" {
		_, name = split(name)
	}
	fmt.Fprintf(dot, "%ssubgraph %q {\n%s\tlabel=%q\n", indent, "cluster "+l.Name, indent, name)
	for _, n := range l.nodes {
		drawn[n], nodes = true, append(nodes, n)
		n.write(dot, indent+"\t", n.label, n.role)
	}
	for _, child := range l.children {
		nodes = append(nodes, child.writeCluster(dot, indent+"\t", drawn)...)
	}
	dot.WriteString(indent + "}\n")
	return nodes
}

func (n *node) write(dot *strings.Builder, indent, label string, r role) {
	fmt.Fprintf(dot, "%sn%d [label=%q, %s]\n", indent, n.id, label+"\n"+shapeText(n.shape), r)
}
