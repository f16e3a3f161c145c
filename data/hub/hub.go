// Package hub downloads the files that are too large to ship with the program.
package hub

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/fault"
)

// dinov2 is DINOv2-small at a fixed revision; its URL is relative to the Hugging Face endpoint.
var dinov2 = File{
	URL:    "/facebook/dinov2-small/resolve/ed25f3a31f01632728cabb09d1542f84ab7b0056/model.safetensors",
	Size:   88_249_960,
	SHA256: backbone.Small.SHA256,
}

// Backbone returns the path of the backbone's weights in dir. Unless they are there and intact, it
// first downloads them from Hugging Face, or from the mirror that HF_ENDPOINT names.
func Backbone(ctx context.Context, dir string, progress Progress) (string, error) {
	file := dinov2
	file.URL = strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/") + file.URL
	path := filepath.Join(dir, "dinov2-small.safetensors")
	if err := file.Fetch(ctx, path, progress); err != nil {
		return "", fault.Download.Errorf("the backbone's download failed: %w; try again, set HF_ENDPOINT to a mirror, "+
			"or fetch the file elsewhere and pass --backbone FILE", err)
	}
	return path, nil
}
