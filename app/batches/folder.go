package batches

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"

	"streetcut/app/engine"
	"streetcut/data/batch"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

// Folder is a batch without the store, whose results go to a folder.
type Folder struct {
	batch.Folder
	// Segment is engine.SegmentFile for the model.
	Segment func(ctx context.Context, file string, known scene.Projection, use func(*engine.Found) error) error
}

// NewFolder completes a folder for a model.
func NewFolder(f batch.Folder, e *engine.Engine, m *model.Model, o engine.Options) (Folder, error) {
	// The settings stand for all that decides a photo's result: the program, the weights and the flags.
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode([]any{o, e.Home.Precision})
	if build, ok := debug.ReadBuildInfo(); ok {
		_, _ = fmt.Fprintln(hash, build.Main.Version)
	}
	if file, err := os.Stat(e.Home.BackboneFile); err == nil {
		_, _ = fmt.Fprintln(hash, file.Size(), file.ModTime().UnixNano())
	}
	err := m.Write(hash)
	f.Classes, f.Settings = m.Classes, fmt.Sprintf("%x", hash.Sum(nil))
	return Folder{f, func(ctx context.Context, file string, known scene.Projection, use func(*engine.Found) error) error {
		return e.SegmentFile(ctx, m, file, o.Knowing(known), func(found *engine.Found) error {
			found.Analysis.Release()
			return use(found)
		})
	}}, err
}

// Run writes the results that the folder lacks, and then the files that cover all photos, even after an
// interruption; a run without any result leaves those as they were.
// It calls report for each photo, one call at a time, with nil or an engine.BadPhoto.
func (f Folder) Run(ctx context.Context, photos []batch.Photo, report func(batch.Photo, error)) (t engine.Tally, err error) {
	if err := f.Open(photos); err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	var mu sync.Mutex
	whole := make([]batch.Photo, len(photos))
	err = engine.Each(ctx, len(photos), func(ctx context.Context, i int) error {
		kept, err := f.complete(ctx, photos[i])
		mu.Lock()
		defer mu.Unlock()
		if err := t.Count(kept, err); err != nil {
			return err
		}
		if err == nil {
			whole[i] = photos[i]
		}
		report(photos[i], err)
		return nil
	})
	if t.Done+t.Kept == 0 || err != nil && (ctx.Err() == nil || t.Done == 0) {
		return t, err
	}
	return t, errors.Join(err, f.WriteTables(slices.DeleteFunc(whole, func(p batch.Photo) bool { return p.Stem == "" })))
}

// complete sees to it that a photo's files are up to date, and reports whether they were.
func (f Folder) complete(ctx context.Context, p batch.Photo) (kept bool, err error) {
	if p.Problem != "" {
		return false, engine.Blame(errors.New(p.Problem))
	}
	key, err := f.Key(p)
	if err != nil || f.Has(p, key) {
		return err == nil, engine.Blame(err)
	}
	file := p.Path
	if p.Frame != nil {
		dir, err := os.MkdirTemp("", "streetcut-frame")
		if err != nil {
			return false, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		file = filepath.Join(dir, "frame.jpg")
		if err := saveFrame(ctx, *p.Frame, p.Path, file); err != nil {
			return false, err
		}
	}
	return false, f.Segment(ctx, file, p.Projection(), func(found *engine.Found) error {
		err := f.Save(p, key, found.Meta, found.Photo, found.Full)
		if errors.Is(err, syscall.ENAMETOOLONG) {
			return engine.Blame(errors.New("the name is too long for its results: shorten it"))
		}
		return err
	})
}
