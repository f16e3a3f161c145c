// Package batch segments many photos: it finds and names them, works on a few at once within a
// bound on memory, and keeps a folder of results that an interrupted run can go on with.
package batch

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"streetcut/data/experiment"
	"streetcut/data/photo"
	"streetcut/pipeline"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Failure is an error that concerns one photo alone, such as a damaged file or a panic. It does not name the photo.
type Failure struct{ error }

func (f Failure) Unwrap() error { return f.error }

func failure(err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return Failure{err}
}

// Each calls work for every item, a few at a time, so that one photo's decoding and encoding overlap the
// others' networks. It passes each outcome to done: nil, or a Failure. Any other error ends the batch.
func Each[T any](ctx context.Context, items iter.Seq[T], work func(context.Context, T) error, done func(T, error) error) error {
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(experiment.InFlight)
	for item := range items {
		if working.Err() != nil {
			break
		}
		group.Go(func() error {
			err := fault.Guard(func() error { return work(working, item) })
			if errors.As(err, new(*fault.Panic)) {
				err = Failure{err}
			}
			if err != nil && !errors.As(err, new(Failure)) {
				return err
			}
			return done(item, err)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// Result is a photo and what was found in it.
type Result struct {
	photo.Meta
	Photo *image.RGBA
	*scene.Segmentation
}

// Segment finds the classes and instances of a decoded photo.
type Segment func(context.Context, *image.RGBA) (*scene.Segmentation, error)

// All batches of a process share one bound on memory. A photo that needs more is worked on alone.
const (
	memoryBytes          = 2 << 30
	bytesPerPixel        = 14     // as stored, decoded, its masks, and its overlay
	bytesPerWorkingPixel = 330    // the CRF's scores
	smallPixels          = 10_000 // not worth a collection
)

var memory = semaphore.NewWeighted(memoryBytes)

// networks lets two photos be segmented at once. Each uses all cores, and fills the other's pauses; a
// third would only take memory.
var networks = semaphore.NewWeighted(2)

func (s Segment) inTurn(ctx context.Context, photo *image.RGBA) (*scene.Segmentation, error) {
	if err := networks.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer networks.Release(1)
	return s(ctx, photo)
}

// Process waits until there is memory for the photo in a file, segments it, and passes the result
// to use, which must not keep it. A file that cannot be read gives a Failure.
func Process(ctx context.Context, file string, segment Segment, use func(Result) error) error {
	header, err := photo.InspectFile(file)
	if err != nil {
		return failure(err)
	}
	pixels := int64(header.Width) * int64(header.Height)
	need := min(memoryBytes, bytesPerPixel*pixels+bytesPerWorkingPixel*min(pixels, pipeline.WorkingPixels))
	if err := memory.Acquire(ctx, need); err != nil {
		return err
	}
	defer memory.Release(need)
	if pixels > smallPixels {
		defer runtime.GC() // cheap, as buffers hold no pointers; without it the heap grows to twice what is in use
	}

	r := Result{Meta: header.Meta}
	data, err := photo.ReadBytes(file)
	if err == nil {
		r.Photo, err = photo.Decode(data)
	}
	if err != nil {
		return failure(err)
	}
	if r.Segmentation, err = segment.inTurn(ctx, r.Photo); err != nil {
		return err
	}
	return use(r)
}
