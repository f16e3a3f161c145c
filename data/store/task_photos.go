package store

import (
	"cmp"
	"context"
)

// AddPhoto queues a photo in the task.
func (c *Change) AddPhoto(ctx context.Context, p Photo) error {
	p.ID, p.Task, p.State = NewID(), c.ID, Queued
	return insertPhoto(ctx, c.Tx, p)
}

// InsertPhoto adds a photo whose files are in place.
func (c *Change) InsertPhoto(ctx context.Context, p Photo) error {
	p.Task = c.ID
	return insertPhoto(ctx, c.Tx, p)
}

// CountPhotos returns how many the task has.
func (c *Change) CountPhotos(ctx context.Context) (int, error) {
	return one(ctx, c.Tx, scanValue[int], "task", `SELECT COUNT(*) FROM photos WHERE task = $1`, c.ID)
}

// ClearPhotos removes the task's photos, none of which has been worked on.
func (c *Change) ClearPhotos(ctx context.Context) error {
	return exec(ctx, c.Tx, `DELETE FROM photos WHERE task = $1`, c.ID)
}

// RequeuePhotos makes the task's running photos queued ones.
func (c *Change) RequeuePhotos(ctx context.Context) error {
	return exec(ctx, c.Tx, `UPDATE photos SET state = $3 WHERE task = $1 AND state = $2`, c.ID, Running, Queued)
}

// NextPhotos makes the first n queued photos running ones, and returns their ids in order.
func (c *Change) NextPhotos(ctx context.Context, n int) ([]string, error) {
	ids, err := all(ctx, c.Tx, scanValue[string], `SELECT id FROM photos WHERE task = $1 AND state = $2 ORDER BY number LIMIT $3`, c.ID, Queued, n)
	for _, id := range ids {
		err = cmp.Or(err, exec(ctx, c.Tx, `UPDATE photos SET state = $2 WHERE id = $1`, id, Running))
	}
	return ids, err
}

// CountStart adds to a photo's Starts.
func (s *Store) CountStart(ctx context.Context, id string, n int) error {
	return exec(ctx, s.writer, `UPDATE photos SET starts = starts + $2 WHERE id = $1`, id, n)
}

// SavePhoto writes what has come of a running photo. For any other it gives ErrChanged.
func (c *Change) SavePhoto(ctx context.Context, p Photo) error {
	return updatePhoto(ctx, c.Tx, p, `state = '`+string(Running)+`'`)
}

// Order is what photos are sorted by. Those without a result come last, but for ByNumber.
type Order string

// The orders.
const (
	ByNumber Order = "number"
	ByTime   Order = "state <> 'done', taken"
	ByShare  Order = "state <> 'done', COALESCE(share, 0)"
	ByCount  Order = "state <> 'done', COALESCE(instances, 0)"
)

// PhotoQuery chooses and orders photos of a task. Its zero value, with a Limit, takes all by number.
type PhotoQuery struct {
	Filter        Filter
	State         State // only those in this state
	After         int   // only those with a greater number
	Order         Order
	Class         int // of the share or the count
	Descending    bool
	Offset, Limit int
}

// TaskPhotos returns photos of a task.
func (s *Store) TaskPhotos(ctx context.Context, task string, q PhotoQuery) ([]Photo, error) {
	order, state := string(cmp.Or(q.Order, ByNumber)), `state <> $4`
	if q.Descending {
		order += ` DESC`
	}
	if q.State != "" {
		state = `state = $4`
	}
	// Only the ids are sorted, as the rows are wide.
	const from = ` FROM photos LEFT JOIN figures ON photo = id AND class = $2 WHERE `
	order = ` ORDER BY ` + order + `, number`
	args := arguments{task, q.Class, q.After, q.State, q.Limit, q.Offset}
	chosen := `task = $1 AND number > $3 AND ` + state + q.Filter.conditions(&args)
	return all(ctx, s.reader, scanPhoto, `SELECT `+photoColumns+from+`id IN (SELECT id`+from+chosen+order+` LIMIT $5 OFFSET $6)`+order, args...)
}

// EachResult visits the task's photos that are done, by number. It holds few at a time.
func (s *Store) EachResult(ctx context.Context, task string, visit func(Photo) error) error {
	return s.EachFiltered(ctx, task, Filter{}, visit)
}

// EachFiltered is EachResult for those that pass a filter.
func (s *Store) EachFiltered(ctx context.Context, task string, f Filter, visit func(Photo) error) error {
	for q := (PhotoQuery{Filter: f, State: Done, Limit: page}); ; {
		photos, err := s.TaskPhotos(ctx, task, q)
		for i := 0; i < len(photos) && err == nil; i++ {
			err, q.After = visit(photos[i]), photos[i].Number
		}
		if err != nil || len(photos) < page {
			return err
		}
	}
}
