package simd

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// Threads returns how many cores the work is spread over.
func Threads() int { return runtime.GOMAXPROCS(0) }

// loop is one call of Parallel.
type loop struct {
	body       func(i int)
	n          int64
	next, left atomic.Int64
	done       chan struct{}
	failure    atomic.Pointer[string]
}

// A network runs hundreds of short loops in a row, and waking a sleeping core takes as long as
// one of them. So helpers watch the latest loop for a while before they leave.
const patience = 200 * time.Microsecond

var (
	latest  atomic.Pointer[loop]
	waiting atomic.Int64 // helpers that are watching latest
)

// Parallel calls body(0) … body(n−1) on all cores and returns when all have. It may be nested and
// called from many goroutines. A panic in body is raised again in the caller.
func Parallel(n int, body func(i int)) {
	helpers := min(n, Threads()) - 1
	if helpers <= 0 {
		for i := range n {
			body(i)
		}
		return
	}
	l := &loop{body: body, n: int64(n), done: make(chan struct{})}
	l.left.Store(l.n)
	latest.Store(l)
	for range helpers - int(waiting.Load()) {
		go help(l)
	}
	l.work()
	latest.CompareAndSwap(l, nil)
	if !watch(func() bool { return l.left.Load() == 0 }) {
		<-l.done
	}
	if failure := l.failure.Load(); failure != nil {
		panic(*failure)
	}
}

// Ranges cuts 0 … n−1 into runs of at most size, and calls body for each on all cores.
func Ranges(n, size int, body func(from, to int)) {
	Parallel((n+size-1)/size, func(i int) { body(i*size, min(n, (i+1)*size)) })
}

func help(l *loop) {
	for found := true; found; {
		l.work()
		waiting.Add(1)
		found = watch(func() bool {
			l = latest.Load()
			return l != nil && l.next.Load() < l.n
		})
		waiting.Add(-1)
	}
}

// watch reports whether ready came true before patience ran out. Other goroutines run meanwhile.
func watch(ready func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for range 200 {
			if ready() {
				return true
			}
		}
	}
	return false
}

func (l *loop) work() {
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		l.run(int(i))
	}
}

func (l *loop) run(i int) {
	defer func() {
		if r := recover(); r != nil {
			failure := fmt.Sprintf("%v\n%s", r, debug.Stack())
			l.failure.Store(&failure)
		}
		if l.left.Add(-1) == 0 {
			close(l.done)
		}
	}()
	l.body(i)
}
