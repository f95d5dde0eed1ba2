package raven

import (
	"io"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/env/puzzle"
)

// trees holds the "structure" of each configuration: the nodes of its parse
// tree, where "/" closes one.
var trees = [NumConfigs]string{
	Center:      "Scene Singleton Grid Center_Single / / / /",
	Grid2x2:     "Scene Singleton Grid Distribute_Four / / / /",
	Grid3x3:     "Scene Singleton Grid Distribute_Nine / / / /",
	LeftRight:   "Scene Left_Right Left Left_Center_Single / / Right Right_Center_Single / / / /",
	UpDown:      "Scene Up_Down Up Up_Center_Single / / Down Down_Center_Single / / / /",
	OutInCenter: "Scene Out_In Out Out_Center_Single / / In In_Center_Single / / / /",
	OutInGrid:   "Scene Out_In Out Out_Center_Single / / In In_Distribute_Four / / / /",
}

// nodeNames are the flags of "meta_structure".
var nodeNames = strings.Fields(`Singleton Left_Right Up_Down Out_In Left Right Up Down Out In Grid
	Center_Single Distribute_Four Distribute_Nine Left_Center_Single Right_Center_Single
	Up_Center_Single Down_Center_Single Out_Center_Single In_Center_Single In_Distribute_Four`)

// A row of "meta_matrix" flags a relation in its first four columns, and then attributes.
const ruleColumns, rulesPerComponent = 9, 4

var attributeColumn = [...]int{Number: 4, Position: 5, Type: 6, Size: 7, Color: 8}

// WriteNPZ draws the problem and writes it with every array of an official file
// but "predict", which is the pick of the authors' own solver.
func (p Problem) WriteNPZ(w io.Writer) error {
	tree := strings.Fields(trees[p.Context[0].Config])
	nodes := make([]uint8, len(nodeNames))
	for i, name := range nodeNames {
		if slices.Contains(tree, name) {
			nodes[i] = 1
		}
	}
	annotations := append(puzzle.RuleFlags("meta_matrix", p.ruleTable(), ruleColumns),
		puzzle.Words("structure", tree, len(tree)), puzzle.Flags("meta_structure", nodes, len(nodes)))
	return puzzle.NPZ{Annotations: annotations}.Write(w, p.Draw())
}

func (p Problem) ruleTable() []uint8 {
	table := make([]uint8, maxComponents*rulesPerComponent*ruleColumns)
	for component, rules := range p.Rules {
		for i, rule := range append([]Rule{rules.Layout}, rules.Entity[:]...) {
			flags := table[(component*rulesPerComponent+i)*ruleColumns:]
			flags[rule.Relation], flags[attributeColumn[rule.Attribute]] = 1, 1
			if rule == (Rule{Constant, Position, 0}) {
				flags[attributeColumn[Number]] = 1
			}
		}
	}
	return table
}
