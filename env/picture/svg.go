package picture

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"
)

// SVG writes scenes as polygons, with their captions as text.
func SVG(w io.Writer, scenes ...Scene) error {
	s := layOut(scenes)
	face, err := newFace(s.fontSize)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">`+"\n", s.size.X, s.size.Y)
	fmt.Fprintf(out, `<rect width="100%%" height="100%%" fill="%s"/>`+"\n", hex(paper))
	for _, p := range slices.Concat(s.layers...) {
		var points []string
		for _, c := range p.Corners() {
			points = append(points, fmt.Sprintf("%.2f,%.2f", c.X, c.Y))
		}
		fmt.Fprintf(out, `<polygon points="%s" fill="%s"/>`+"\n", strings.Join(points, " "), hex(p.color))
	}
	for _, c := range s.captions {
		fmt.Fprintf(out, `<text x="%g" y="%g" text-anchor="middle" font-family="Go, Helvetica, Arial, sans-serif" font-size="%g" fill="%s">`,
			c.at.X, c.at.Y, s.fontSize, hex(ink))
		xml.EscapeText(out, []byte(c.fitted(face)))
		out.WriteString("</text>\n")
	}
	out.WriteString("</svg>\n")
	return out.Flush()
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
