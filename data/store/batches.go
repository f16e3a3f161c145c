package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// BatchPhoto is one photo of a batch.
type BatchPhoto struct {
	Number     int
	Name, Stem string
	File       string // in the task's folder
	State      State  // Queued, Running, Doubted, Done or Failed
	Error      string

	Result  string // a file in the task's folder
	Figures string // JSON
	Entry   string // in the album, once the photo has been opened there
	Step    string // of that entry, which the result equals
}

const photoColumns = `number, name, stem, file, state, error, result, figures, entry, step`

func scanPhoto(rows *sql.Rows, p *BatchPhoto) error {
	return rows.Scan(&p.Number, &p.Name, &p.Stem, &p.File, &p.State, &p.Error, &p.Result, &p.Figures, &p.Entry, &p.Step)
}

func (c *Change) exec(ctx context.Context, query string, args ...any) error {
	_, err := c.Tx.ExecContext(ctx, query, append([]any{c.ID}, args...)...)
	return Failure(err)
}

// ClearPhotos removes all of a batch's photos.
func (c *Change) ClearPhotos(ctx context.Context) error {
	return c.exec(ctx, `DELETE FROM batch_photos WHERE task = $1`)
}

// AddPhoto queues a photo.
func (c *Change) AddPhoto(ctx context.Context, p BatchPhoto) error {
	return c.exec(ctx, `INSERT INTO batch_photos VALUES ($1, $2, $3, $4, $5, $6, '', '', '', '', '', '')`,
		p.Number, Text(p.Name), Text(p.Stem), p.File, Queued)
}

// ClaimPhoto makes the first queued photo a running one, and returns it, or none.
func (c *Change) ClaimPhoto(ctx context.Context) ([]BatchPhoto, error) {
	return all(ctx, c.Tx, scanPhoto, `UPDATE batch_photos SET state = $3 WHERE task = $1 AND number =
		(SELECT MIN(number) FROM batch_photos WHERE task = $1 AND state = $2) RETURNING `+photoColumns, c.ID, Queued, Running)
}

// Doubted is the state of a running photo whose worker has been asked for a sign of life.
const Doubted State = "doubted"

// DoubtPhotos queues the doubted photos again, and doubts the running ones.
func (c *Change) DoubtPhotos(ctx context.Context) error {
	return c.exec(ctx, `UPDATE batch_photos SET state = CASE state WHEN $3 THEN $4 ELSE $2 END
		WHERE task = $1 AND state IN ($3, $4)`, Queued, Running, Doubted)
}

// HoldPhoto makes a photo a running one, unless it has ended.
func (c *Change) HoldPhoto(ctx context.Context, number int) error {
	return c.exec(ctx, `UPDATE batch_photos SET state = $3 WHERE task = $1 AND number = $2 AND state IN ($4, $5)`, number, Running, Queued, Doubted)
}

const rankWidth = 12

// SavePhoto writes what has come of a photo. Ranks, which have at most 12 digits, are what PhotoQuery
// sorts by. If they are nil, they stay as they were.
func (c *Change) SavePhoto(ctx context.Context, p BatchPhoto, ranks []uint64) error {
	var text strings.Builder
	for _, rank := range ranks {
		fmt.Fprintf(&text, "%0*d", rankWidth, rank)
	}
	return c.exec(ctx, `UPDATE batch_photos SET state = $3, error = $4, result = $5, figures = $6, entry = $7, step = $8,
		ranks = COALESCE(NULLIF($9, ''), ranks) WHERE task = $1 AND number = $2`,
		p.Number, p.State, Text(p.Error), p.Result, p.Figures, p.Entry, p.Step, text.String())
}

// Photo returns one of the batch's photos.
func (c *Change) Photo(ctx context.Context, number int) (BatchPhoto, error) {
	return batchPhoto(ctx, c.Tx, c.ID, number)
}

// BatchPhoto returns one photo of a batch.
func (s *Store) BatchPhoto(ctx context.Context, id string, number int) (BatchPhoto, error) {
	return batchPhoto(ctx, s.reader, id, number)
}

func batchPhoto(ctx context.Context, db querier, id string, number int) (p BatchPhoto, err error) {
	found, err := all(ctx, db, scanPhoto, `SELECT `+photoColumns+` FROM batch_photos WHERE task = $1 AND number = $2`, id, number)
	if err != nil {
		return p, err
	}
	if len(found) == 0 {
		return p, fmt.Errorf("photo %d of the batch %w", number, ErrNotFound)
	}
	return found[0], nil
}

// PhotoQuery chooses and orders photos of a batch. Its zero value, with a Limit, takes all by number.
type PhotoQuery struct {
	State         State // only those in this state
	Opened        bool  // only those that have an Entry
	After         int   // only those with a greater number
	Rank          int   // which one to sort by, from 1; photos without ranks come last
	Descending    bool
	Offset, Limit int
}

// BatchPhotos returns photos of a batch.
func (s *Store) BatchPhotos(ctx context.Context, id string, q PhotoQuery) ([]BatchPhoto, error) {
	where, order := `task = $1 AND number > $2 AND state <> $3`, `number`
	if q.State != "" {
		where = `task = $1 AND number > $2 AND state = $3`
	}
	if q.Opened {
		where += ` AND entry <> ''`
	}
	if q.Rank > 0 {
		order = fmt.Sprintf(`ranks = '', substr(ranks, %d, %d)`, 1+(q.Rank-1)*rankWidth, rankWidth)
	}
	if q.Descending {
		order += ` DESC`
	}
	return all(ctx, s.reader, scanPhoto, `SELECT `+photoColumns+` FROM batch_photos WHERE `+where+` ORDER BY `+order+`, number LIMIT $4 OFFSET $5`,
		id, q.After, q.State, q.Limit, q.Offset)
}

// EachBatchPhoto visits, by number, all that a query without an order chooses. It holds few at a time.
func (s *Store) EachBatchPhoto(ctx context.Context, id string, q PhotoQuery, visit func(BatchPhoto) error) error {
	for q.Limit = page; ; {
		photos, err := s.BatchPhotos(ctx, id, q)
		for i := 0; i < len(photos) && err == nil; i++ {
			err, q.After = visit(photos[i]), photos[i].Number
		}
		if err != nil || len(photos) < page {
			return err
		}
	}
}
