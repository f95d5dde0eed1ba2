package kilogram

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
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
// those of the groups around them. It refuses a file that draws other shapes, or
// that moves or hides them in other ways.
func ReadSVG(path string) (Drawing, error) { return readFile(path, parseSVG) }

func parseSVG(data []byte) (Drawing, error) {
	var drawing Drawing
	var polygons [][]env.Point
	transforms := []affine{identity} // one for each open element
	decoder, isSVG := xml.NewDecoder(bytes.NewReader(data)), false
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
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
			if isSVG && element.Name.Local == "svg" {
				return Drawing{}, errors.New("cannot read one <svg> inside another")
			}
			if isSVG = isSVG || element.Name.Local == "svg"; !isSVG {
				return Drawing{}, errNotSVG
			}
			if skipped, err := screen(decoder, element); err != nil {
				return Drawing{}, err
			} else if skipped {
				continue
			}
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
		return Drawing{}, errNotSVG
	}
	var err error
	drawing.Figure, err = tangram.Identify(polygons)
	return drawing, err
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
	case "rect", "path", "polyline", "line", "circle", "ellipse", "use", "image":
		if name == "rect" && attribute(element, "width") == "100%" { // a background
			return true, decoder.Skip()
		}
		return false, fmt.Errorf("cannot read a <%s>: each piece must be a <polygon>", name)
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
