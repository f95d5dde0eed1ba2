//go:build hub

package hub_test

import "testing"

// TestPublishedModels downloads 900 MB, unless the cache has them.
func TestPublishedModels(t *testing.T) {
	for _, name := range []string{"google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"} {
		t.Run(name, func(t *testing.T) { checkBERT(t, name) })
	}
	t.Run("google/vit-base-patch16-224", func(t *testing.T) { checkViT(t, "google/vit-base-patch16-224", 1000) })
}
