package raven

import (
	"hash/crc32"
	"slices"
	"testing"
)

func TestImageMatchesOfficialPixels(t *testing.T) {
	for dataset := range datasets {
		for _, p := range officialProblems(t, dataset) {
			want := p.pictures.Panels()
			for i, got := range p.Draw().Panels() {
				if !slices.Equal(got.Pix, want[i].Pix) {
					t.Fatalf("%s: panel %d differs", p.path, i)
				}
			}
		}
	}
}

// The checksum guards the drawing where the official files are absent.
func TestImageIsStable(t *testing.T) {
	sum := crc32.NewIEEE()
	for config := range NumConfigs {
		for shape := Triangle; shape <= Circle; shape++ {
			panel := Panel{Config: config}
			for _, c := range configs[config].components {
				panel.Slots[c.slots-1] = Entity{shape, uint8(shape), uint8(config), uint8(shape) + 1}
			}
			sum.Write(panel.Image().Pix)
		}
	}
	if got, want := sum.Sum32(), uint32(0x80f622f9); got != want {
		t.Errorf("checksum is %#x, want %#x", got, want)
	}
}

func TestLabelsAndUnrotated(t *testing.T) {
	big, small := Entity{Square, 5, 0, 6}, Entity{Circle, 2, 7, 1}
	nested := Panel{OutInCenter, [MaxSlots]Entity{big, small}}
	if got, want := nested.Labels(), [NumPlaces]Entity{0: big, 9: small}; got != want {
		t.Errorf("nested labels are %v, want %v", got, want)
	}
	grid := Panel{Grid3x3, [MaxSlots]Entity{4: small}}
	if got, want := grid.Labels(), [NumPlaces]Entity{9: small}; got != want {
		t.Errorf("grid labels are %v, want %v", got, want)
	}
	want := Panel{OutInCenter, [MaxSlots]Entity{{Square, 5, 0, Upright}, {Circle, 2, 7, Upright}}}
	if got := nested.Unrotated(); got != want {
		t.Errorf("unrotated is %v, want %v", got, want)
	}
}
