package compose

import (
	"slices"

	"github.com/gestalt/gestalt/env/tangram"
)

const (
	maxKnown  = 64 // figures to depart from, which bounds the work when many are asked for
	maxDonors = 8  // figures that lend their parts
)

// A recollection is what the best games say of a prompt.
type recollection struct {
	states   []*tangram.State // with their mirror images
	stencils []stencil        // of each
	spares   tangram.Spares
}

func recall(games []Game) recollection {
	r := recollection{spares: tangram.Spares{}}
	for _, game := range games {
		s := game.Final.(*tangram.State)
		if len(r.states) == 2*maxKnown || slices.Contains(r.stencils, stencilOf(s)) {
			continue
		}
		if r = r.with(s); len(r.states) <= 2*maxDonors {
			r.spares.Add(s)
		}
	}
	return r
}

func (r recollection) with(s *tangram.State) recollection {
	own := stencilOf(s)
	r.states, r.stencils = append(slices.Clip(r.states), s, s.Mirror()), append(slices.Clip(r.stencils), own, own.mirror())
	return r
}

// What a figure's faults cost, in the units of a score. The values were chosen by eye, on development labels.
const (
	perSide        = 0.005 // of the silhouette
	perSeamLacking = 0.008 // for each unit of shared edge under snugSeams
	allUndone      = 0.25  // the draft's joints
	perUnmoved     = 0.14  // piece, of Revision.Moved
	perResemblance = 1.5   // in IoU, over Revision.Resemblance
	perAsymmetry   = 0.4   // if the draft is symmetric

	snugSeams = 40 // people's figures have about 32
)

// A taste is what a revision wants of a figure, besides the editor's
// approval. That network sees only a coarse silhouette: left to itself it takes
// the ears off a cat, and strings the pieces out by their corners.
type taste struct {
	Revision
	known    recollection
	joints   []tangram.Joint // the draft's
	symmetry float64         // the draft's, from 0 to 1
}

func newTaste(c Revision, draft Game, known recollection) taste {
	s := draft.Final.(*tangram.State)
	if draft.Start.Len() > 0 { // pinned pieces make a figure the user's own, and leave too few to move
		c.Resemblance, c.Moved = 1, 0
	}
	own := stencilOf(s)
	return taste{c, known.with(s), s.AppendJoints(nil), max(0, 1-4*own.asymmetry())}
}

// cost is in the units of a score. It stops counting once it is over most, so the slow terms come last.
func (t *taste) cost(s *tangram.State, most float64) float64 {
	joints := s.AppendJoints(make([]tangram.Joint, 0, 16))
	seams := 0.0
	for _, joint := range joints {
		seams += joint.Seam
	}
	cost := perSide*float64(s.Sides()) + perSeamLacking*max(0, snugSeams-seams) + allUndone*t.undone(joints)
	if cost > most {
		return cost
	}
	moved := t.Moved
	for _, other := range t.known.states {
		moved = min(moved, tangram.Pieces-s.Alike(other))
	}
	if cost += perUnmoved * float64(t.Moved-moved); cost > most {
		return cost
	}
	own, resemblance := stencilOf(s), 0.0
	for i := range t.known.stencils {
		resemblance = max(resemblance, own.iou(&t.known.stencils[i]))
	}
	return cost + perResemblance*max(0, resemblance-t.Resemblance) + perAsymmetry*t.symmetry*own.asymmetry()
}

// undone is the share of the draft's joints that are not among some, which it
// reorders. Those of small pieces count most, since they are the beaks and ears.
func (t *taste) undone(joints []tangram.Joint) float64 {
	var lost, all float64
	for _, joint := range t.joints {
		weight := 1 / (tangram.KindArea(joint.Kinds[0]) * tangram.KindArea(joint.Kinds[1]))
		all += weight
		if i := slices.IndexFunc(joints, func(j tangram.Joint) bool { return j.Kinds == joint.Kinds && j.Apart == joint.Apart }); i >= 0 {
			joints[i], joints = joints[0], joints[1:]
		} else {
			lost += weight
		}
	}
	return lost / all
}
