package raven

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/internal/testenv"
)

// An officialProblem is a dataset's problem, as its XML describes it and as
// its npz file shows it. The XML does not record the steps of rules.
type officialProblem struct {
	Problem
	path     string
	pictures puzzle.Problem
}

type xmlProblem struct {
	Panels []struct {
		Layouts []struct {
			Position   string `xml:",attr"`
			Uniformity int    `xml:",attr"`
			Entities   []struct {
				Box                      string `xml:"bbox,attr"`
				Type, Size, Color, Angle uint8  `xml:",attr"`
			} `xml:"Entity"`
		} `xml:"Struct>Component>Layout"`
	} `xml:"Panels>Panel"`
	Groups []struct {
		Rules []struct {
			Name      string `xml:"name,attr"`
			Attribute string `xml:"attr,attr"`
		} `xml:"Rule"`
	} `xml:"Rules>Rule_Group"`
}

var datasets = map[string]Scheme{"raven": RAVEN, "iraven": IRAVEN, "ravenfair": RAVENFair}

var officialCache = map[string][]officialProblem{}

// officialProblems loads those of a dataset's problems that have an XML file.
func officialProblems(t *testing.T, dataset string) []officialProblem {
	t.Helper()
	if problems, ok := officialCache[dataset]; ok {
		return problems
	}
	var problems []officialProblem
	for config := range NumConfigs {
		files, err := puzzle.List(testenv.Data(t, "avr/"+dataset+"/"+config.String()))
		must.Succeed(t, err)
		for _, file := range files {
			text, err := os.ReadFile(strings.TrimSuffix(file.Path, "npz") + "xml")
			if os.IsNotExist(err) {
				continue
			}
			must.Succeed(t, err)
			pictures, err := puzzle.Read(file.Path)
			must.Succeed(t, err)
			p := parseXML(t, text, config)
			p.Answer = pictures.Answer
			problems = append(problems, officialProblem{p, file.Path, pictures})
		}
	}
	if len(problems) == 0 {
		t.Fatalf("%s has no XML files", dataset)
	}
	officialCache[dataset] = problems
	return problems
}

func parseXML(t *testing.T, text []byte, config Config) (p Problem) {
	var parsed xmlProblem
	must.Succeed(t, xml.Unmarshal(text, &parsed))
	var panels []Panel
	for _, described := range parsed.Panels {
		panel, first := Panel{Config: config}, 0
		for i, layout := range described.Layouts {
			var boxes [][4]float64
			must.Succeed(t, json.Unmarshal([]byte(layout.Position), &boxes))
			for _, e := range layout.Entities {
				var box [4]float64
				must.Succeed(t, json.Unmarshal([]byte(e.Box), &box))
				panel.Slots[first+slices.Index(boxes, box)] = Entity{Shape(e.Type), e.Size, e.Color, e.Angle}
			}
			first += configs[config].components[i].slots
		}
		panels = append(panels, panel)
	}
	p.Context, p.Candidates = [8]Panel(panels), panels[8:]
	relations := map[string]Relation{"Progression": Progression, "Arithmetic": Arithmetic, "Distribute_Three": DistributeThree}
	attributes := map[string]Attribute{"Size": Size, "Color": Color, "Number": Number, "Position": Position, "Number/Position": Position}
	for i, group := range parsed.Groups {
		var rules []Rule
		for _, rule := range group.Rules {
			rules = append(rules, Rule{Relation: relations[rule.Name], Attribute: attributes[rule.Attribute]})
		}
		p.Rules = append(p.Rules, Rules{rules[0], [3]Rule(rules[1:]), parsed.Panels[0].Layouts[i].Uniformity == 3})
	}
	return p
}
