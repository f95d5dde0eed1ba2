package kilogram

import (
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gestalt/gestalt/env"
)

// maxOutlineBytes bounds an attribute that lists numbers. A whole tangram takes a few hundred.
const maxOutlineBytes = 1 << 16

// outlines returns the corners of each shape that an element draws, before any transform.
func outlines(element xml.StartElement) ([][]env.Point, error) {
	switch element.Name.Local {
	case "polygon", "polyline":
		text := attribute(element, "points")
		v, err := parseNumbers(text)
		if err != nil || len(v)%2 != 0 {
			return nil, fmt.Errorf("points %.60q are not pairs of numbers", text)
		}
		return [][]env.Point{pairs(v, env.Point{})}, nil
	case "rect":
		var v [4]float64
		for i, name := range []string{"x", "y", "width", "height"} {
			text := strings.TrimSuffix(attribute(element, name), "px")
			if numbers, err := parseNumbers(text); err != nil || len(numbers) > 1 {
				return nil, fmt.Errorf("the %s of a <rect> is %.20q, want a number", name, text)
			} else if len(numbers) == 1 {
				v[i] = numbers[0]
			}
		}
		return [][]env.Point{pairs([]float64{0, 0, v[2], 0, v[2], v[3], 0, v[3]}, env.Point{X: v[0], Y: v[1]})}, nil
	case "path":
		return parsePath(attribute(element, "d"))
	}
	return nil, nil
}

func pairs(v []float64, origin env.Point) (points []env.Point) {
	for pair := range slices.Chunk(v, 2) {
		points = append(points, origin.Add(env.Point{X: pair[0], Y: pair[1]}))
	}
	return points
}

// A number needs no separator before a sign or a second point: "1.5.5-2" is three.
var number = regexp.MustCompile(`^[\s,]*([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)`)

func parseNumbers(text string) (numbers []float64, err error) {
	if len(text) > maxOutlineBytes {
		return nil, fmt.Errorf("over the limit of %d bytes", maxOutlineBytes)
	}
	for match := number.FindStringSubmatch(text); match != nil; match = number.FindStringSubmatch(text) {
		n, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			return nil, err
		}
		numbers, text = append(numbers, n), text[len(match[0]):]
	}
	if strings.Trim(text, ", \t\r\n") != "" {
		return nil, fmt.Errorf("%.20q is not a number", text)
	}
	return numbers, nil
}

var (
	pathCommand = regexp.MustCompile(`([A-DF-Za-df-z])([^A-DF-Za-df-z]*)`) // e belongs to numbers
	// operands is how many numbers each command takes. Some editors write even a straight side as a cubic curve.
	operands = map[string]int{"M": 2, "L": 2, "H": 1, "V": 1, "C": 6}
)

// parsePath reads path data of straight lines. Each subpath is a shape.
func parsePath(data string) (shapes [][]env.Point, err error) {
	if len(data) > maxOutlineBytes {
		return nil, fmt.Errorf("a path is over the limit of %d bytes", maxOutlineBytes)
	}
	if !strings.HasPrefix(strings.ToUpper(strings.TrimSpace(data))+"M", "M") {
		return nil, fmt.Errorf("the path %.60q does not begin with a move", data)
	}
	var pen env.Point
	for _, match := range pathCommand.FindAllStringSubmatch(data, -1) {
		command := strings.ToUpper(match[1])
		v, err := parseNumbers(match[2])
		if command == "Z" && err == nil && v == nil {
			pen = shapes[len(shapes)-1][0]
			shapes = append(shapes, []env.Point{pen})
			continue
		}
		if n := operands[command]; n == 0 || err != nil || v == nil || len(v)%n != 0 {
			return nil, fmt.Errorf("cannot read %.40q in a path: each piece must have straight sides", match[0])
		}
		if command == "M" {
			shapes = append(shapes, nil)
		}
		for v := range slices.Chunk(v, operands[command]) {
			points := advance(pen, command, command != match[1], v)
			end := points[len(points)-1]
			if slices.ContainsFunc(points, func(control env.Point) bool { return strays(control, pen, end) }) {
				return nil, fmt.Errorf("%.40q in a path is curved: each piece must have straight sides", match[0])
			}
			pen, shapes[len(shapes)-1] = end, append(shapes[len(shapes)-1], end)
		}
	}
	return slices.DeleteFunc(shapes, func(corners []env.Point) bool { return len(corners) == 1 }), nil // moves that drew nothing
}

// advance returns a command's control points, if it has any, and then its end.
func advance(pen env.Point, command string, relative bool, v []float64) []env.Point {
	var origin env.Point
	if relative {
		origin = pen
	}
	switch command {
	case "H":
		return []env.Point{{X: origin.X + v[0], Y: pen.Y}}
	case "V":
		return []env.Point{{X: pen.X, Y: origin.Y + v[0]}}
	}
	return pairs(v, origin)
}

// strays reports whether p is off the line from a to b by more than an editor's rounding.
func strays(p, a, b env.Point) bool {
	along, to := b.Sub(a), p.Sub(a)
	return math.Abs(along.X*to.Y-along.Y*to.X) > 0.02*along.Dot(along)
}

// trueCorners leaves out points that repeat a corner, or lie along a side.
func trueCorners(points []env.Point) []env.Point {
	for i := len(points) - 1; i >= 0 && len(points) > 3; i-- {
		n := len(points)
		if !strays(points[i], points[(i+n-1)%n], points[(i+1)%n]) {
			points = slices.Delete(points, i, i+1)
		}
	}
	return points
}
