package photos

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestMemoStaysWithinItsBytesAndKeepsWhatIsUsed(t *testing.T) {
	m, made := newCache(10<<20), map[string]int{}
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
	m.forget("photo")
	if len(m.items) != 1 || m.bytes > 2<<20 {
		t.Errorf("%d are left, with %d bytes", len(m.items), m.bytes)
	}
}

func TestMemoMakesAValueOnceUnlessItsMakerFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, results := newCache(1<<20), make(chan error)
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
		synctest.Wait()
		if makers.Load() != 2 {
			t.Errorf("%d makers", makers.Load())
		}
	})
}
