package diffusion

import (
	"cmp"
	"math"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/nn"
)

// A pose is x, y and an angle.
type pose [3]float64

// A Draft is a figure as the model sees it: an outline and a standardised pose for each piece.
type Draft []posed

type posed struct {
	outline int
	pose    pose
}

// An Outline is a piece about its centre. A kind has two if it looks different turned over.
type Outline struct {
	Kind    int         `json:"kind"`
	Corners []env.Point `json:"corners"`
}

// Pieces is what a model knows of its task.
type Pieces struct {
	Outlines  []Outline `json:"outlines"`
	Turns     int       `json:"turns"` // the angles that the rules allow, in a full turn
	Mean      pose      `json:"mean"`
	Deviation pose      `json:"deviation"`
}

// Validate implements [nn.Config].
func (p Pieces) Validate() error {
	err := cmp.Or(nn.Within("the number of outlines", len(p.Outlines), 1, 1024), nn.Within("turns", p.Turns, 1, 360),
		nn.Within("the least deviation", slices.Min(p.Deviation[:]), 1e-6, 1e6))
	for _, o := range p.Outlines {
		err = cmp.Or(err, nn.Within("the number of corners", len(o.Corners), 3, 4))
	}
	return err
}

// Survey finds the outlines in a task's finished figures, and the spread of their poses.
func Survey(figures []env.State, turns int) Pieces {
	p := Pieces{Turns: turns, Deviation: pose{1, 1, 1}}
	var all Draft
	for _, s := range figures {
		for _, piece := range env.FigureOf(s) {
			if outline, _ := p.match(piece); outline < 0 {
				p.Outlines = append(p.Outlines, Outline{piece.Kind, piece.Transform(1, piece.Center().Mul(-1)).Corners()})
			}
		}
		all = append(all, p.Draft(s)...)
	}
	for k := range p.Mean {
		var mean, square float64
		for _, piece := range all {
			mean, square = mean+piece.pose[k]/float64(len(all)), square+piece.pose[k]*piece.pose[k]/float64(len(all))
		}
		p.Mean[k], p.Deviation[k] = mean, math.Sqrt(max(square-mean*mean, 0.01))
	}
	return p
}

func (p Pieces) step() float64 { return 2 * math.Pi / float64(p.Turns) }

// match returns the outline and the least angle that make a piece, or -1.
func (p Pieces) match(piece env.Piece) (outline int, angle float64) {
	centre := piece.Center()
	for i, o := range p.Outlines {
		for turn := 0; turn < p.Turns && o.Kind == piece.Kind; turn++ {
			if angle := float64(turn) * p.step(); env.Overlap(p.place(i, pose{centre.X, centre.Y, angle}), piece) > 0.999*piece.Area() {
				return i, angle
			}
		}
	}
	return -1, 0
}

// Draft describes a figure whose outlines are known, from the middle of its view.
func (p Pieces) Draft(s env.State) Draft {
	draft, middle := make(Draft, s.Len()), s.Views().Silhouette.Center()
	for i := range draft {
		outline, angle := p.match(s.Piece(i))
		at := s.Piece(i).Center().Sub(middle)
		draft[i].outline = outline
		for k, x := range (pose{at.X, at.Y, angle}) {
			draft[i].pose[k] = (x - p.Mean[k]) / p.Deviation[k]
		}
	}
	return draft
}

// natural undoes the standardisation of a pose.
func (p Pieces) natural(z pose) pose {
	for k := range z {
		z[k] = z[k]*p.Deviation[k] + p.Mean[k]
	}
	return z
}

// place puts an outline at a natural pose, with its angle rounded to an allowed one.
func (p Pieces) place(outline int, at pose) env.Piece {
	sin, cos := math.Sincos(math.Round(at[2]/p.step()) * p.step())
	var corners [4]env.Point
	o := p.Outlines[outline]
	for i, c := range o.Corners {
		corners[i] = env.Point{X: at[0] + c.X*cos - c.Y*sin, Y: at[1] + c.X*sin + c.Y*cos}
	}
	return env.NewPiece(o.Kind, corners[:len(o.Corners)]...)
}

// figure undoes [Pieces.Draft], about the origin.
func (p Pieces) figure(d Draft) env.Figure {
	figure := make(env.Figure, len(d))
	for i, piece := range d {
		figure[i] = p.place(piece.outline, p.natural(piece.pose))
	}
	return figure
}
