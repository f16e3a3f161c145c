package train

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

// Cache keeps the backbone's features between steps and between runs. It may forget anything, but
// returns nothing other than what it was given. It is safe for concurrent use.
type Cache interface {
	Has(key string) bool
	// Get returns the value, in buffer if that is large enough, or nil.
	Get(key string, buffer []uint8) []uint8
	Put(key string, value []uint8) error
}

// viewVersion is part of every key. It changes when the same key would give another view.
const viewVersion = 3

// key names the view of a photo in the cache.
func (l *library) key(examples scene.Examples, index int) string {
	return fmt.Sprintln(viewVersion, l.Backbone.SHA256, l.Backbone.Tuning.Digest(), l.Backbone.Precision,
		l.card.Tokens, l.card.Architecture().PixelsPerPatch, examples.Key(index))
}

// recipe says how to make a view.
type recipe struct {
	key      string
	examples scene.Examples
	index    int
	random   *rand.ChaCha8 // nil for the whole photo as inference sees it
	donors   scene.Examples
	donor    int
}

// library makes views, and keeps them in the cache.
type library struct {
	Problem
	card                 model.Card
	training, validation []recipe
}

// mostValidation is how many photos a run validates on. Each data set gets an equal share.
const mostValidation = 48

func newLibrary(p Problem, card model.Card, s Settings, addition bool) *library {
	l := &library{Problem: p, card: card}
	for n, count := range viewCounts(p.Train, s, addition) {
		examples := p.Train[n].Examples
		order := rand.New(rand.NewPCG(uint64(examples.Len()), 0)).Perm(examples.Len())
		for i := range count {
			l.training = append(l.training, l.augmented(examples, order[i%len(order)], i/len(order)))
		}
	}
	l.addValidation(mostValidation)
	return l
}

func (l *library) addValidation(most int) {
	for _, examples := range l.Validation {
		count := min(examples.Len(), max(1, most/len(l.Validation)))
		for i := range count {
			t := recipe{examples: examples, index: i * examples.Len() / count}
			t.key = l.key(examples, t.index)
			l.validation = append(l.validation, t)
		}
	}
}

// viewCounts shares the run's views among the sources. A view costs the backbone about as much as
// two steps, so by default there is one for every twelve steps, or else one of each photo. An addition,
// which often has few photos to learn from, gets one for every four.
func viewCounts(sources []Source, s Settings, addition bool) []int {
	weights, photos, total := make([]float64, len(sources)), 0, 0.0
	for i, source := range sources {
		if weights[i] = source.Weight; weights[i] == 0 {
			weights[i] = math.Sqrt(float64(source.Examples.Len()))
		}
		photos, total = photos+source.Examples.Len(), total+weights[i]
	}
	views, stepsPerView := s.Views, 12
	if addition {
		stepsPerView = 4
	}
	if views == 0 {
		views = max(min(s.Steps/stepsPerView, 24*photos, 8000), min(photos, s.Steps/4), 1)
	}
	counts := make([]int, len(sources))
	for i, weight := range weights {
		counts[i] = int(math.Ceil(float64(views) * weight / total))
	}
	return counts
}

// augmented returns the recipe of a photo's n-th view. It does not depend on the run's seed, so runs share views.
func (l *library) augmented(examples scene.Examples, index, n int) recipe {
	t := recipe{key: fmt.Sprint(l.key(examples, index), n), examples: examples, index: index}
	seed := sha256.Sum256(fmt.Append(nil, n, " ", index, " ", examples.Len()))
	t.random = rand.NewChaCha8(seed)
	if r := rand.New(t.random); n > 0 && r.IntN(2) == 0 {
		t.donors = examples
		if r.IntN(2) == 0 {
			t.donors = l.Train[r.IntN(len(l.Train))].Examples
		}
		t.donor = r.IntN(t.donors.Len())
		t.key += " " + t.donors.Key(t.donor)
	}
	t.key += fmt.Sprint(" ", binary.LittleEndian.Uint64(seed[:]))
	return t
}

func (l *library) make(ctx context.Context, t recipe) ([]uint8, error) {
	e, err := t.examples.Load(t.index)
	if err != nil {
		return nil, err
	}
	rows, cols := l.card.Grid(e.Photo.Rect.Size())
	if t.random != nil {
		var donor *scene.Example
		if t.donors != nil {
			if donor, err = t.donors.Load(t.donor); err != nil {
				return nil, err
			}
		}
		random := *t.random
		e = augment(e, donor, l.card.Pixels(), rand.New(&random))
		rows, cols = e.Photo.Rect.Dy()/backbone.Patch, e.Photo.Rect.Dx()/backbone.Patch
	}
	buffer, err := encodeView(ctx, l.Backbone, e, rows, cols, l.card.Architecture().PixelsPerPatch)
	if err != nil {
		return nil, err
	}
	return buffer, l.Cache.Put(t.key, buffer)
}

// fetch returns a view, which lives in *buffer.
func (l *library) fetch(ctx context.Context, t recipe, buffer *[]uint8) (*view, error) {
	data := l.Cache.Get(t.key, *buffer)
	if data == nil {
		var err error
		if data, err = l.make(ctx, t); err != nil {
			return nil, err
		}
	}
	*buffer = data
	return parseView(t.key, data)
}

// prepare makes the views that the cache lacks, two at a time so that decoding overlaps the backbone.
func (l *library) prepare(ctx context.Context, observe Observer) error {
	all := slices.Concat(l.training, l.validation)
	total := len(all)
	missing := slices.DeleteFunc(all, func(r recipe) bool { return l.Cache.Has(r.key) })
	done := total - len(missing)
	var observing sync.Mutex
	cache := func(ctx context.Context, r recipe) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := l.make(ctx, r); err != nil {
			return err
		}
		observing.Lock()
		defer observing.Unlock()
		done++
		return observe(Caching{done, total})
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for _, r := range missing {
		group.Go(func() error { return fault.Guard(func() error { return cache(ctx, r) }) })
	}
	return group.Wait()
}
