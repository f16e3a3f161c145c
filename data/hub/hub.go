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
	"streetcut/pipeline/sam"
)

// Weights is a network's file on Hugging Face, at a fixed revision. Its URL is relative to the endpoint.
type Weights struct {
	File
	Title string // as a sentence calls it
	name  string // of its file in a folder
	flag  string // that replaces the download
}

// The networks.
var (
	Backbone = Weights{File{
		URL:  "/facebook/dinov2-small/resolve/ed25f3a31f01632728cabb09d1542f84ab7b0056/model.safetensors",
		Size: 88_249_960, SHA256: backbone.Small.SHA256,
	}, "the backbone", "dinov2-small.safetensors", "--backbone"}
	SAM = Weights{File{
		URL:  "/facebook/sam-vit-base/resolve/70c1a07f894ebb5b307fd9eaaee97b9dfc16068f/model.safetensors",
		Size: 374_979_480, SHA256: sam.SHA256,
	}, "Segment Anything", "sam-vit-base.safetensors", "--sam"}
)

// In returns the path of the weights in dir. Unless they are there and intact, it first downloads them
// from Hugging Face, or from the mirror that HF_ENDPOINT names.
func (w Weights) In(ctx context.Context, dir string, progress Progress) (string, error) {
	w.URL = strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/") + w.URL
	w.Token = strings.TrimSpace(os.Getenv("HF_TOKEN"))
	path := filepath.Join(dir, w.name)
	if err := w.Fetch(ctx, path, progress); fault.KindOf(err) != fault.None { // the disk's, and not the network's
		return "", err
	} else if err != nil {
		return "", fault.Download.Errorf("the download of %s failed: %w; try again, set HF_ENDPOINT to a mirror, "+
			"or fetch the file elsewhere and pass %s FILE", w.Title, err, w.flag)
	}
	return path, nil
}
