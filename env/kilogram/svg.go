package kilogram

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
)

// Drawing is a tangram read from an SVG file.
type Drawing struct {
	// Figure has the seven pieces in the file's order, scaled to [tangram.Area].
	Figure env.Figure
	// PieceIDs has their id attributes, to which part labels refer.
	PieceIDs []string
}

// ReadSVG reads a file of seven polygon elements, applying their transforms and
// those of the groups around them.
func ReadSVG(path string) (Drawing, error) { return readFile(path, parseSVG) }

func parseSVG(data []byte) (Drawing, error) {
	var drawing Drawing
	var polygons [][]env.Point
	transforms := []affine{identity} // one for each open element
	decoder, isSVG := xml.NewDecoder(bytes.NewReader(data)), false
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			return Drawing{}, err
		}
		switch element := token.(type) {
		case xml.EndElement:
			transforms = transforms[:len(transforms)-1]
		case xml.StartElement:
			isSVG = isSVG || element.Name.Local == "svg"
			transform, err := transforms[len(transforms)-1].within(attribute(element, "transform"))
			if err != nil {
				return Drawing{}, err
			}
			transforms = append(transforms, transform)
			if element.Name.Local == "polygon" {
				corners, err := parsePoints(attribute(element, "points"), transform)
				if err != nil {
					return Drawing{}, err
				}
				polygons = append(polygons, corners)
				drawing.PieceIDs = append(drawing.PieceIDs, attribute(element, "id"))
			}
		}
	}
	if !isSVG {
		return Drawing{}, errors.New("not an SVG file")
	}
	var err error
	drawing.Figure, err = tangram.Identify(polygons)
	return drawing, err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func parsePoints(text string, transform affine) ([]env.Point, error) {
	v, err := parseNumbers(text)
	if err != nil || len(v)%2 != 0 {
		return nil, fmt.Errorf("points %.60q are not pairs of numbers", text)
	}
	var corners []env.Point
	for i := 0; i < len(v); i += 2 {
		corners = append(corners, transform.apply(v[i], v[i+1]))
	}
	if last := len(corners) - 1; last > 0 && corners[0] == corners[last] {
		corners = corners[:last]
	}
	return corners, nil
}

func parseNumbers(text string) ([]float64, error) {
	var numbers []float64
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		n, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, n)
	}
	return numbers, nil
}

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
		default:
			return m, fmt.Errorf("cannot apply the transform %.60q", call[0])
		}
	}
	return m, nil
}
