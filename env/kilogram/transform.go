package kilogram

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/gestalt/gestalt/env"
)

// affine is SVG's matrix(a b c d e f).
type affine [6]float64

var (
	identity      = affine{1, 0, 0, 1, 0, 0}
	transformCall = regexp.MustCompile(`(\w+)\s*\(([^)]*)\)`)
)

func (m affine) apply(x, y float64) env.Point {
	return env.Point{X: m[0]*x + m[2]*y + m[4], Y: m[1]*x + m[3]*y + m[5]}
}

// after returns the transform that applies n and then m.
func (m affine) after(n affine) affine {
	shift := m.apply(n[4], n[5])
	return affine{m[0]*n[0] + m[2]*n[1], m[1]*n[0] + m[3]*n[1], m[0]*n[2] + m[2]*n[3], m[1]*n[2] + m[3]*n[3], shift.X, shift.Y}
}

// within returns the transform inside an element that has this transform attribute.
func (m affine) within(list string) (affine, error) {
	if strings.Trim(transformCall.ReplaceAllString(list, ""), ", \t\r\n") != "" {
		return m, fmt.Errorf("cannot apply the transform %.60q", list)
	}
	for _, call := range transformCall.FindAllStringSubmatch(list, -1) {
		v, _ := parseNumbers(call[2]) // bad numbers leave none, which no case takes
		switch name, n := call[1], len(v); {
		case name == "matrix" && n == 6:
			m = m.after(affine(v))
		case name == "translate" && (n == 1 || n == 2):
			m = m.after(affine{1, 0, 0, 1, v[0], append(v, 0)[1]})
		case name == "scale" && (n == 1 || n == 2):
			m = m.after(affine{v[0], 0, 0, v[n-1], 0, 0})
		case name == "rotate" && (n == 1 || n == 3):
			v = append(v, 0, 0)
			sin, cos := math.Sincos(v[0] * math.Pi / 180)
			m = m.after(affine{cos, sin, -sin, cos, v[1], v[2]}).after(affine{1, 0, 0, 1, -v[1], -v[2]})
		case name == "skewX" && n == 1:
			m = m.after(affine{1, 0, math.Tan(v[0] * math.Pi / 180), 1, 0, 0})
		case name == "skewY" && n == 1:
			m = m.after(affine{1, math.Tan(v[0] * math.Pi / 180), 0, 1, 0, 0})
		default:
			return m, fmt.Errorf("cannot apply the transform %.60q", call[0])
		}
	}
	return m, nil
}
