package kilogram

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
)

// resaved has the figure of square, in the manner of several editors.
var resaved = map[string]string{
	"relative paths in a layer": `<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="i" xmlns:sodipodi="s"><sodipodi:namedview><inkscape:grid/></sodipodi:namedview>
<g inkscape:groupmode="layer" style="display:inline" transform="translate(-1e1,5)">
<path id="7" d="m 0,0 4,0 -2,2 z"/><path id="6" d="M 0,0 V 4 L 2,2 0,0.001"/><path id="5" d="m 4,4 h -1 -1 l 2,-2 z"/>
<path id="4" d="m 4,0 v 2 l -1,-1 z"/><path id="3" d="M 1,3 C 1,3 2,2 2,2 c .3,.3 .7,.7 1,1 Z"/>
<path id="2" d="m 2,2 1,-1 1,1 -1,1 -1,-1 z"/><path id="1" d="M 0,4 1,3 H 3 L 2,4 Z"/></g></svg>`,

	"minified into one path": `<svg><path d="M0 0h.4L.2.2zm0 0v.4l.2-.2zm.4.4H.2l.2-.2zm0-.4v.2L.3.1zM.1.3l.1-.1.1.1zM.2.2.3.1l.1.1-.1.1zM0 .4l.1-.1h.2L.2.4z"/></svg>`,

	"entities, escaped ids and a rect": `<!DOCTYPE svg [<!ENTITY ns_svg "http://www.w3.org/2000/svg">]><svg xmlns="&ns_svg;">
<polygon id="_x37_" points="0,0 4,0 2,2 "/><polyline id="_6" data-name="6" points="0,0 0,4 2,2 0,0"/><polygon id="5" points="4,4 2,4 4,2"/>
<polygon id="4" points="4,0 4,2 3,1"/><polygon id="3" points="1,3 2,2 3,3"/>
<rect id="2" x="2.2929" y="1.2929px" width="1.4142" height="1.4142" transform="rotate(45 3 2)"/><polygon id="1" points="0,4 1,3 3,3 2,4"/></svg>`,

	"a background, and a stroke after a fill": `<svg><rect width="5" height="5" fill="white"/><g clip-path="url(#c)">
<path d="M 0 0 L 4 0 L 2 2 Z M 0 0 "/><path fill="none" d="M 0 0 L 4 0 L 2 2 Z M 0 0 "/><path d="M0 0V4L2 2Z"/>
<rect stroke="none" fill="none" x="2" y="2" width="2" height="2"/><path d="M4 4H2L4 2Z"/><path d="M4 0V2L3 1Z"/>
<path d="M1 3L2 2L3 3Z"/><path d="M2 2L3 1L4 2L3 3Z"/><path d="M0 4L1 3H3L2 4Z"/></g></svg>`,
}

func TestResavedDrawingsReadTheSame(t *testing.T) {
	want, err := parseSVG([]byte(square))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range resaved {
		got, err := parseSVG([]byte(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		gotPieces := env.Normalize(got.Figure)
		for i, piece := range env.Normalize(want.Figure) {
			if iou := env.IoU(gotPieces[i:i+1], env.Figure{piece}); iou < 0.999 || gotPieces[i].Kind != piece.Kind {
				t.Errorf("%s: piece %d is a %s with IoU %.4f", name, i, tangram.KindName(gotPieces[i].Kind), iou)
			}
		}
		if strings.Contains(text, ` id="`) && !slices.Equal(got.PieceIDs, want.PieceIDs) {
			t.Errorf("%s: the ids are %q", name, got.PieceIDs)
		}
	}
}

func FuzzParseSVG(f *testing.F) {
	f.Add(square)
	for _, text := range resaved {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parseSVG([]byte(text))
		if err == nil && !(len(d.Figure) == tangram.Pieces && len(d.PieceIDs) == tangram.Pieces && math.Abs(d.Figure.Area()-tangram.Area) < 1e-3) {
			t.Errorf("accepted %+v, of area %g", d, d.Figure.Area())
		}
	})
}
