package handlers

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"streetcut/data/album"
	"streetcut/pipeline/scene"
)

func TestPhotosAreAdmittedByTheMemoryThatTheyNeed(t *testing.T) {
	for _, c := range []struct{ width, height, atOnce int }{{1242, 375, 4}, {4000, 3000, 2}, {8000, 6000, 1}, {12000, 10000, 1}} {
		synctest.Test(t, func(t *testing.T) {
			need := segmentBytes(album.Entry{Width: c.width, Height: c.height, Classes: scene.Cityscapes()})
			q, gate := newQueue(), make(chan struct{})
			var begun, refused atomic.Int32
			var clients sync.WaitGroup
			for range 50 {
				clients.Go(func() {
					if q.run(t.Context(), need, func() error { begun.Add(1); <-gate; return nil }) != nil {
						refused.Add(1)
					}
				})
			}
			if synctest.Wait(); int(begun.Load()) != c.atOnce {
				t.Errorf("%d photos of %d×%d run at once, want %d", begun.Load(), c.width, c.height, c.atOnce)
			}
			close(gate)
			if clients.Wait(); begun.Load() != maxQueued || refused.Load() != 50-maxQueued {
				t.Errorf("%d were done and %d refused", begun.Load(), refused.Load())
			}
		})
	}
}
