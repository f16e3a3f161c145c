package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river/rivertype"

	"streetcut/data/store"
)

// mostCrashes is how many workers in a row may die on a task before it fails. It leaves a batch enough
// to find which of the photos that were in work is to blame.
const mostCrashes = 6

// sign changes while a task is being worked on.
type sign struct {
	id                 string
	attempt, heartbeat int64
}

func signOfLife(t store.Task) sign { return sign{t.ID, t.Attempt, t.Heartbeat} }

// watch rescues the tasks of dead workers. River's own rescue goes by a job's age, which says nothing
// about work that takes days. Each process times the silences itself, so clocks need not agree.
func (q *Queue) watch(ctx context.Context) {
	const looks = 12 // within the patience
	silent := map[sign]int{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(q.Patience / looks):
		}
		tasks, _ := q.Store.Unfinished(ctx) // while the database is away, nobody counts as silent
		before := silent
		silent = map[sign]int{}
		for _, t := range tasks {
			if n := before[signOfLife(t)] + 1; n <= looks {
				silent[signOfLife(t)] = n
			} else if err := q.rescue(ctx, t); err != nil && ctx.Err() == nil {
				q.log.Warn("a task could not be rescued", "id", t.ID, "error", err)
			}
		}
	}
}

// rescue ends the attempt of a task that has been silent, unless it is waiting with good reason.
func (q *Queue) rescue(ctx context.Context, silent store.Task) error {
	_, err := q.Store.Update(ctx, silent.ID, func(c *store.Change) error {
		if signOfLife(c.Task) != signOfLife(silent) || c.State == store.Paused || c.State.Ended() {
			return nil
		}
		switch job, err := q.river.JobGetTx(ctx, c.Tx, c.Job); {
		case errors.Is(err, rivertype.ErrNotFound):
		case err != nil:
			return err
		case job.State == rivertype.JobStateAvailable && (c.State == store.Queued || job.Queue == partsQueue):
			return nil
		default:
			if _, err := q.river.JobCancelTx(ctx, c.Tx, c.Job); err != nil {
				return err
			}
		}
		q.log.Warn("a task's worker is gone", "kind", c.Kind, "id", c.ID)
		c.Crashes++
		if c.Crashes < mostCrashes {
			return q.release(ctx, c)
		}
		supersede(c, store.Failed, fmt.Sprintf("%d workers in a row died on this; check that the machine has enough memory", mostCrashes))
		return nil
	})
	return err
}
