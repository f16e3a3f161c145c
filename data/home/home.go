// Package home finds what streetcut keeps between runs: the backbone, models and the feature cache.
package home

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/edsrzf/mmap-go"

	"streetcut/data/cache"
	"streetcut/data/hub"
	"streetcut/pipeline/backbone"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/simd"
)

// Home is the folder of the store and the caches. It is safe for concurrent use.
type Home struct {
	Dir          string
	BackboneFile string // replaces the download
	Precision    simd.Format
	CacheBytes   int64 // the bound of the feature cache

	loading  sync.Mutex
	backbone *backbone.Backbone
}

// Backbone loads the backbone the first time, after downloading it if need be. progress may be nil.
func (h *Home) Backbone(ctx context.Context, progress hub.Progress) (_ *backbone.Backbone, err error) {
	h.loading.Lock()
	defer h.loading.Unlock()
	if h.backbone != nil {
		return h.backbone, nil
	}
	path, digest := h.BackboneFile, ""
	if path == "" {
		if path, err = hub.Backbone(ctx, filepath.Join(h.Dir, "backbone"), progress); err != nil {
			return nil, err
		}
		digest = backbone.Small.SHA256 // which the download has been checked against
	}
	err = withMapped(path, func(data []byte) (err error) {
		h.backbone, err = backbone.Load(data, digest, h.Precision)
		return err
	})
	return h.backbone, err
}

// Features returns the cache of the backbone's features.
func (h *Home) Features() *cache.Cache {
	return cache.New(filepath.Join(h.Dir, "features"), h.CacheBytes)
}

// Model returns the embedded model for model.StreetName, and otherwise reads a file.
func Model(name string) (m *model.Model, err error) {
	if name == model.StreetName {
		return model.Street()
	}
	err = withMapped(name, func(data []byte) (err error) {
		m, err = model.Read(data)
		return err
	})
	return m, err
}

// withMapped shows a file to read without copying it, which matters at start-up. Its errors name the file.
func withMapped(path string, read func([]byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return fmt.Errorf("%s: not a file of weights: %w", path, err)
	}
	defer func() { _ = data.Unmap() }()
	if err := read(data); err != nil {
		return fault.Malformed.Errorf("%s: %w", path, err)
	}
	return nil
}
