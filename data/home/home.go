// Package home finds what streetcut keeps between runs: the downloaded networks, models and the feature cache.
package home

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/sync/semaphore"

	"streetcut/data/cache"
	"streetcut/data/hub"
	"streetcut/pipeline/backbone"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/sam"
	"streetcut/pipeline/simd"
)

// Home is the folder of the store and the caches. It is safe for concurrent use.
type Home struct {
	Dir          string
	BackboneFile string // replaces the download
	SAMFile      string // the same for Segment Anything
	Precision    simd.Format
	CacheBytes   int64 // the bound of the feature cache

	backbones loaded[backbone.Backbone]
	sam       loaded[sam.Network]
}

// loaded holds networks that are read once, by a key. Whoever waits for another's download can give up.
type loaded[T any] struct {
	setUp    sync.Once
	turn     *semaphore.Weighted
	networks sync.Map
	count    int
}

// mostLoaded bounds the networks of a kind that are kept. Few people have more than two tunings of the backbone.
const mostLoaded = 4

func (l *loaded[T]) get(ctx context.Context, key string, path func() (string, error), load func([]byte) (*T, error)) (network *T, err error) {
	if kept, ok := l.networks.Load(key); ok {
		return kept.(*T), nil
	}
	l.setUp.Do(func() { l.turn = semaphore.NewWeighted(1) })
	if err := l.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.turn.Release(1)
	if kept, ok := l.networks.Load(key); ok {
		return kept.(*T), nil
	}
	file, err := path()
	if err != nil {
		return nil, err
	}
	err = withMapped(file, func(data []byte) (err error) {
		network, err = load(data)
		return err
	})
	if err != nil {
		return nil, err
	}
	if l.count%mostLoaded == 0 {
		l.networks.Clear()
	}
	l.count++
	l.networks.Store(key, network)
	return network, nil
}

// locate returns what finds a network's file: the one that was given, or else the download.
func (h *Home) locate(ctx context.Context, given string, w hub.Weights, progress hub.Progress) func() (string, error) {
	return func() (string, error) {
		if given != "" {
			return given, nil
		}
		return w.In(ctx, filepath.Join(h.Dir, "backbone"), progress)
	}
}

// Backbone loads the backbone with a tuning the first time, after downloading it if need be. The tuning and
// progress may be nil.
func (h *Home) Backbone(ctx context.Context, tuning *backbone.Tuning, progress hub.Progress) (*backbone.Backbone, error) {
	digest := ""
	if h.BackboneFile == "" {
		digest = backbone.Small.SHA256 // which the download is checked against
	}
	return h.backbones.get(ctx, tuning.Digest(), h.locate(ctx, h.BackboneFile, hub.Backbone, progress), func(data []byte) (*backbone.Backbone, error) {
		return backbone.Load(data, digest, tuning, h.Precision)
	})
}

// SAM does the same for Segment Anything.
func (h *Home) SAM(ctx context.Context, progress hub.Progress) (*sam.Network, error) {
	return h.sam.get(ctx, "", h.locate(ctx, h.SAMFile, hub.SAM, progress), func(data []byte) (*sam.Network, error) {
		return sam.Load(data, h.Precision)
	})
}

// Features returns the cache of the backbone's features.
func (h *Home) Features() *cache.Cache {
	return cache.New(filepath.Join(h.Dir, "features"), h.CacheBytes)
}

// Model returns an embedded model by its name, and otherwise reads a file.
func Model(name string) (m *model.Model, err error) {
	if embedded := model.Embedded[name]; embedded != nil {
		return embedded()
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
