package handlers

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestMemoStaysWithinItsBytesAndKeepsWhatIsUsed(t *testing.T) {
	m, made := newMemo(10<<20), map[string]int{}
	get := func(key string, bytes int64) {
		got, err := remember(t.Context(), m, key, func() (string, int64, error) {
			made[key]++
			return key, bytes, nil
		})
		if got != key || err != nil || m.bytes > m.limit {
			t.Fatalf("%s gives %q, %v, with %d bytes held", key, got, err, m.bytes)
		}
	}
	for i := range 1000 {
		get("favourite", 1<<20)
		get(fmt.Sprint("photo ", i), 3<<20)
		get("vast", 11<<20)
	}
	if made["favourite"] != 1 || made["vast"] != 1000 || len(m.items) != 3 || len(m.making) != 0 {
		t.Errorf("the favourite was made %d times and the vast one %d; %d are held", made["favourite"], made["vast"], len(m.items))
	}
	if m.forget("photo"); len(m.items) != 1 || m.bytes > 2<<20 {
		t.Errorf("%d are left, with %d bytes", len(m.items), m.bytes)
	}
}

func TestMemoMakesAValueOnceUnlessItsMakerFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, results := newMemo(1<<20), make(chan error)
		var makers atomic.Int32
		for range 5 {
			go func() {
				_, _ = remember(t.Context(), m, "key", func() (int, int64, error) {
					makers.Add(1)
					return 1, 1, <-results
				})
			}()
		}
		synctest.Wait()
		results <- context.Canceled
		results <- nil
		if synctest.Wait(); makers.Load() != 2 {
			t.Errorf("%d makers", makers.Load())
		}
	})
}

func TestQueueAdmitsByMemory(t *testing.T) {
	for bytes, want := range map[int64]int32{0: maxAtOnce, workBytes / 2: 2, 5 * workBytes: 1} {
		synctest.Test(t, func(t *testing.T) {
			q := newQueue()
			ctx, leave := context.WithCancel(t.Context())
			var running atomic.Int32
			for range 10 {
				go func() {
					err := q.run(ctx, bytes, func() error {
						running.Add(1)
						<-ctx.Done()
						return ctx.Err()
					})
					if !errors.Is(err, context.Canceled) {
						t.Error(err)
					}
				}()
			}
			if synctest.Wait(); running.Load() != want {
				t.Errorf("%d pieces of %d bytes run at once, want %d", running.Load(), bytes, want)
			}
			leave()
		})
	}
}
