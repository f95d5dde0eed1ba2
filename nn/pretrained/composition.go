package pretrained

import (
	_ "embed"

	"github.com/gestalt/gestalt/nn"
)

var (
	//go:embed tangram.safetensors
	tangramFile []byte
	//go:embed rect.safetensors
	rectFile []byte
	//go:embed judge.safetensors
	judgeFile []byte
)

// Tangram reads the model file or run folder at path, or the embedded tangram
// composer if path is empty. Its weights come from KiloGram's images, which are
// for education and research only, and its thesaurus from all-MiniLM-L12-v2 (Apache 2.0).
func Tangram(path string) (*nn.Archive, error) { return open(path, "tangram", tangramFile) }

// Rect is like [Tangram] for the packer that learns its region from text.
func Rect(path string) (*nn.Archive, error) { return open(path, "rect", rectFile) }

// Judge is like [Tangram] for the model that grades tangrams. It was trained
// apart from every reward model, as judge.toml says, and no search consults it.
func Judge(path string) (*nn.Archive, error) { return open(path, "judge", judgeFile) }

func open(path, name string, embedded []byte) (*nn.Archive, error) {
	if path != "" {
		return nn.ReadModel(path)
	}
	return nn.ParseArchive("the embedded "+name+" model", embedded)
}
