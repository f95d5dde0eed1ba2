package kilogram

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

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

// ReadSVG reads a file of seven pieces, as polygons, rectangles or paths of straight
// lines, applying their transforms and those of the groups around them. It refuses
// a file that draws other shapes, or that moves or hides them in other ways.
func ReadSVG(path string) (Drawing, error) { return readFile(path, parseSVG) }

// A shape is an outline in the coordinates of the page.
type shape struct {
	id      string
	corners []env.Point
}

// maxShapes leaves room for backgrounds, and for pieces that are drawn twice.
const maxShapes = 100

func parseSVG(data []byte) (drawing Drawing, err error) {
	shapes, err := readShapes(data)
	if err != nil {
		return drawing, err
	}
	// Some editors draw a piece's fill, and then its stroke.
	shapes = slices.CompactFunc(shapes, func(a, b shape) bool { return slices.Equal(a.corners, b.corners) })
	for len(shapes) > tangram.Pieces && isBackground(shapes[0], shapes[1:]) {
		shapes = shapes[1:]
	}
	var polygons [][]env.Point
	for _, s := range shapes {
		polygons, drawing.PieceIDs = append(polygons, s.corners), append(drawing.PieceIDs, s.id)
	}
	drawing.Figure, err = tangram.Identify(polygons)
	return drawing, err
}

// isBackground reports whether a shape has four corners, and the others on top of it.
func isBackground(s shape, others []shape) bool {
	if len(s.corners) != 4 {
		return false
	}
	page := env.NewPiece(0, s.corners...)
	return !slices.ContainsFunc(others, func(other shape) bool {
		if len(other.corners) < 3 || len(other.corners) > 4 {
			return false // Identify will name it
		}
		piece := env.NewPiece(0, other.corners...)
		return env.Overlap(page, piece) < 0.9*min(page.Area(), piece.Area())
	})
}

func readShapes(data []byte) (shapes []shape, err error) {
	transforms := []affine{identity} // one for each open element
	decoder, isSVG := xml.NewDecoder(bytes.NewReader(data)), false
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	decoder.Strict = false // Illustrator declares entities of its own
	for len(shapes) <= maxShapes {
		token, err := decoder.Token()
		if err == io.EOF && isSVG {
			return shapes, nil
		} else if err == io.EOF {
			return nil, errNotSVG
		} else if err != nil {
			return nil, err
		}
		switch element := token.(type) {
		case xml.EndElement:
			transforms = transforms[:len(transforms)-1]
		case xml.StartElement:
			if isSVG && element.Name.Local == "svg" {
				return nil, errors.New("cannot read one <svg> inside another")
			}
			if isSVG = isSVG || element.Name.Local == "svg"; !isSVG {
				return nil, errNotSVG
			}
			if skipped, err := screen(decoder, element); err != nil {
				return nil, err
			} else if skipped {
				continue
			}
			transform, err := transforms[len(transforms)-1].within(attribute(element, "transform"))
			if err != nil {
				return nil, err
			}
			transforms = append(transforms, transform)
			drawn, err := outlines(element)
			if err != nil {
				return nil, err
			}
			for _, corners := range drawn {
				for i, corner := range corners {
					corners[i] = transform.apply(corner.X, corner.Y)
				}
				shapes = append(shapes, shape{pieceID(element), trueCorners(corners)})
			}
		}
	}
	return nil, fmt.Errorf("over %d shapes, where a tangram has %d", maxShapes, tangram.Pieces)
}

var (
	errNotSVG = errors.New("not an SVG file")
	// placingStyle matches CSS that would move or hide a piece.
	placingStyle = regexp.MustCompile(`(?:^|[\s;{])((?:transform|translate|rotate|scale)\s*:|display\s*:\s*none|visibility\s*:\s*hidden)`)
)

// screen skips an element that has no part in the figure, and refuses one whose part we would miss.
func screen(decoder *xml.Decoder, element xml.StartElement) (skipped bool, err error) {
	name, style := element.Name.Local, attribute(element, "style")
	switch name {
	case "defs", "symbol", "clipPath", "mask", "marker", "pattern", "metadata", "text":
		return true, decoder.Skip()
	case "rect":
		unpainted := attribute(element, "fill") == "none" && attribute(element, "stroke") == "none"
		if unpainted || strings.HasSuffix(attribute(element, "width"), "%") { // a bounding box, or a background
			return true, decoder.Skip()
		}
	case "line", "circle", "ellipse", "use", "image":
		return false, fmt.Errorf("cannot read a <%s>: each piece must be a <polygon>, a <rect> or a <path>", name)
	case "style":
		if err := decoder.DecodeElement(&style, &element); err != nil {
			return false, err
		}
	}
	for _, property := range []string{"display", "visibility"} {
		style += ";" + property + ":" + attribute(element, property)
	}
	if match := placingStyle.FindStringSubmatch(style); match != nil {
		return false, fmt.Errorf("cannot apply the style %q", match[1])
	}
	if attribute(element, "transform-origin") != "" {
		return false, errors.New("cannot apply a transform-origin")
	}
	return name == "style", nil
}

// escapedDigit is how Illustrator writes an id such as "1", which XML does not allow.
var escapedDigit = regexp.MustCompile(`^_x3(\d)_$`)

func pieceID(element xml.StartElement) string {
	return escapedDigit.ReplaceAllString(cmp.Or(attribute(element, "data-name"), attribute(element, "id")), "$1")
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
