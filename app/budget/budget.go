// Package budget shares a process's memory and cores among all its work.
//
// Work says how many bytes it needs before it takes them, and waits for a lease, or is refused if it could
// never have one. Work that somebody waits for goes before background work. Work must not ask for a
// second lease while it holds one.
package budget

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"streetcut/pipeline/fault"
)

const (
	// MaxWaiting is how many pieces of interactive work may wait or run, not counting long ones that run.
	MaxWaiting = 32
	// Each piece uses all cores, and a few at once fill each other's pauses. More would only take memory.
	interactiveAtOnce = 4
	// BackgroundAtOnce is the same for background work.
	BackgroundAtOnce = 3

	longestWait  = time.Minute            // of interactive work, for its lease
	urgentFor    = 500 * time.Millisecond // long interactive work goes first only for so long
	longestPause = time.Second            // so that long work always gets on
)

// Budget is safe for concurrent use.
type Budget struct {
	mu      sync.Mutex
	total   int64
	waiting []*Lease // interactive first, and otherwise in order
	running []*Lease
	calm    chan struct{} // closed when nothing urgent runs any more; nil if nobody waits for that
}

// New returns a budget of this many bytes.
func New(bytes int64) *Budget { return &Budget{total: bytes} }

// SetAside takes a server's cache out of the budget, before any work, and returns its bytes.
func (b *Budget) SetAside() int64 {
	cache := min(b.total/4, 3<<29)
	b.total -= cache
	return cache
}

// LongShare returns the most that long work may have and still leave room for other work.
func (b *Budget) LongShare() int64 { return b.total - b.total/4 }

type backgroundKey struct{}

// InBackground marks the work of a context as work that waits for interactive work, however long that takes.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, false)
}

// Light is InBackground for brief pieces, such as the photos of an export, which do not wait for other background work.
func Light(ctx context.Context) context.Context { return context.WithValue(ctx, backgroundKey{}, true) }

// Lease is the right of one piece of work to run, and to hold some memory.
type Lease struct {
	budget           *Budget
	bytes            int64
	wanted           int64 // more than bytes if Need could not have them
	background, long bool
	light            bool
	urgent           bool // other work gives way to it
	granted          chan struct{}
}

// Run does work that ends by itself within seconds.
func (b *Budget) Run(ctx context.Context, bytes int64, work func(*Lease) error) error {
	return b.run(ctx, bytes, false, work)
}

// RunLong does work that may go on for hours, and that should call Pause between its steps. Such work
// shares the cores with all other work, and leaves a quarter of the memory to it.
func (b *Budget) RunLong(ctx context.Context, bytes int64, work func(*Lease) error) error {
	return b.run(ctx, bytes, true, work)
}

// Get is Run for work that has a value.
func Get[V any](ctx context.Context, b *Budget, bytes int64, work func(*Lease) (V, error)) (value V, err error) {
	err = b.Run(ctx, bytes, func(l *Lease) (err error) {
		value, err = work(l)
		return err
	})
	return value, err
}

var errStartAgain = errors.New("the work needs more memory than is free")

func (b *Budget) run(ctx context.Context, bytes int64, long bool, work func(*Lease) error) error {
	l := &Lease{budget: b, bytes: bytes, long: long, granted: make(chan struct{})}
	l.light, l.background = ctx.Value(backgroundKey{}).(bool)
	err := func() error {
		defer l.release()
		if err := cmp.Or(b.check(bytes), ctx.Err()); err != nil {
			return err
		}
		if err := l.acquire(ctx); err != nil {
			return err
		}
		if long {
			defer time.AfterFunc(urgentFor, func() { b.change(func() { l.urgent = false }) }).Stop()
		}
		if bytes > b.total/8 {
			defer runtime.GC() // or its garbage would still be there when the next takes as much
		}
		return work(l)
	}()
	if errors.Is(err, errStartAgain) {
		return b.run(ctx, l.wanted, long, work)
	}
	return err
}

func (b *Budget) check(bytes int64) error {
	if bytes > b.total {
		return fault.TooLarge.Errorf("this needs about %s of memory, and the limit is %s; use a smaller input, or raise --memory-gb",
			humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(b.total)))
	}
	return nil
}

func (l *Lease) acquire(ctx context.Context) error {
	b, busy := l.budget, fault.Unavailable.Errorf("the server is busy with other requests; try again in a few seconds")
	var full bool
	var overdue <-chan time.Time
	b.change(func() {
		place := len(b.waiting)
		if !l.background {
			place, overdue = count(b.waiting, func(other *Lease) bool { return !other.background }), time.After(longestWait)
			full = place+count(b.running, isUrgent) >= MaxWaiting
		}
		if !full {
			b.waiting = slices.Insert(b.waiting, place, l)
		}
	})
	if full {
		return busy
	}
	select {
	case <-l.granted:
		return nil
	case <-overdue:
		return busy
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *Lease) release() {
	b, isThis := l.budget, func(other *Lease) bool { return other == l }
	b.change(func() {
		b.waiting, b.running = slices.DeleteFunc(b.waiting, isThis), slices.DeleteFunc(b.running, isThis)
	})
}

// Need raises the lease to this many bytes, once the work knows more than its first estimate did. The
// work must return its error. If the memory is only in use, the work is then started again when it is free.
func (l *Lease) Need(bytes int64) (err error) {
	b := l.budget
	b.change(func() {
		switch free, _ := b.room(l); {
		case bytes <= l.bytes:
		case bytes <= free:
			l.bytes = bytes
		default:
			l.wanted, err = bytes, cmp.Or(b.check(bytes), errStartAgain)
		}
	})
	return err
}

// Pause lets urgent work go first.
func (l *Lease) Pause(ctx context.Context) {
	var calm chan struct{}
	b := l.budget
	b.change(func() {
		if b.calm == nil {
			b.calm = make(chan struct{})
		}
		if !l.urgent {
			calm = b.calm
		}
	})
	if calm == nil {
		return
	}
	select {
	case <-calm:
	case <-ctx.Done():
	case <-time.After(longestPause):
	}
}

// Idle reports whether no work runs or waits.
func (b *Budget) Idle() (idle bool) {
	b.change(func() { idle = len(b.running)+len(b.waiting) == 0 })
	return idle
}

// change calls a function under the lock, and then starts whatever can start.
func (b *Budget) change(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	for i := 0; i < len(b.waiting); i++ {
		l := b.waiting[i]
		free, soon := b.room(l)
		if l.bytes > soon || !b.hasCores(l) { // it holds up nobody while it waits for long work or for cores
			continue
		}
		if l.bytes > free {
			break
		}
		l.urgent = !l.background
		b.running, b.waiting = append(b.running, l), slices.Delete(b.waiting, i, i+1)
		close(l.granted)
		i--
	}
	if b.calm != nil && count(b.running, isUrgent) == 0 {
		close(b.calm)
		b.calm = nil
	}
}

// room returns the bytes that a lease can have now, and when all but the long work has ended.
func (b *Budget) room(l *Lease) (free, soon int64) {
	free, soon = b.total, b.total
	for _, other := range b.running {
		if other == l {
			continue
		}
		free -= other.bytes
		if other.long {
			soon -= other.bytes
		}
	}
	if l.long && soon < b.total {
		soon -= b.total / 4
	}
	return min(free, soon), soon
}

func (b *Budget) hasCores(l *Lease) bool {
	urgent := count(b.running, isUrgent)
	if !l.background {
		return urgent < interactiveAtOnce
	}
	alike := func(other *Lease) bool { return other.background && !other.long && other.light == l.light }
	return urgent == 0 && count(b.running, alike) < BackgroundAtOnce
}

func isUrgent(l *Lease) bool { return l.urgent }

func count(leases []*Lease, holds func(*Lease) bool) (n int) {
	for _, l := range leases {
		if holds(l) {
			n++
		}
	}
	return n
}
