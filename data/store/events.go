package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/tidwall/sjson"
)

// Event is one of a task's events, which are numbered from 1 without gaps.
type Event struct {
	Seq  int64
	Type string
	Body json.RawMessage // an object that also has "seq" and "type"
}

// MarshalJSON returns the body.
func (e Event) MarshalJSON() ([]byte, error) { return e.Body, nil }

func scanEvent(rows *sql.Rows, e *Event) error { return rows.Scan(&e.Seq, &e.Type, (*[]byte)(&e.Body)) }

type event struct {
	typ  string
	step int
	body any
}

// Emit adds an event. Its body encodes as a JSON object, and step is its place on a curve, or 0.
func (c *Change) Emit(typ string, step int, body any) {
	c.events = append(c.events, event{typ, step, body})
}

func (c *Change) insertEvents(ctx context.Context) error {
	for _, e := range c.events {
		c.Seq++
		body, err := json.Marshal(e.body)
		if err != nil {
			return err
		}
		body, _ = sjson.SetBytes(body, "seq", c.Seq) // it fails only for a malformed path
		body, _ = sjson.SetBytes(body, "type", e.typ)
		if err := exec(ctx, c.Tx, `INSERT INTO events VALUES ($1, $2, $3, $4, $5)`, c.ID, c.Seq, e.typ, e.step, string(body)); err != nil {
			return err
		}
	}
	return nil
}

const (
	page = 1000 // events that are read at once
	poll = 200 * time.Millisecond
)

// Replay calls visit with every event after a number, in order, and returns the last number.
func (s *Store) Replay(ctx context.Context, id string, after int64, visit func(Event) error) (int64, error) {
	for {
		events, err := all(ctx, s.reader, scanEvent, `SELECT seq, type, body FROM events WHERE task = $1 AND seq > $2 ORDER BY seq LIMIT $3`, id, after, page)
		if err != nil {
			return after, err
		}
		for _, e := range events {
			if err := visit(e); err != nil {
				return after, err
			}
			after = e.Seq
		}
		if len(events) < page {
			return after, nil
		}
	}
}

// Follow is Replay that goes on with new events until the task has ended, and returns it. It reads
// the database, so the worker may be anywhere and never waits for visit.
func (s *Store) Follow(ctx context.Context, id string, after int64, visit func(Event) error) (Task, error) {
	for {
		t, err := s.Task(ctx, id)
		if err == nil && t.Seq > after {
			after, err = s.Replay(ctx, id, after, visit)
		}
		if err != nil || t.State.Ended() {
			return t, err
		}
		select {
		case <-ctx.Done():
			return t, ctx.Err()
		case <-time.After(poll):
		}
	}
}

// Sample returns evenly spaced events of one type between two steps, up to t.Seq and in order: all of
// them if they are few, and otherwise about most, with the first and the last.
func (s *Store) Sample(ctx context.Context, t Task, typ string, from, to, most int) ([]Event, error) {
	// Adding 0 keeps the planner on the index of steps, which answers this without the bodies.
	const within = ` FROM events WHERE task = $1 AND type = $2 AND step BETWEEN $3 AND $4 AND seq + 0 <= $5`
	var count, first, last int64
	if err := s.reader.QueryRowContext(ctx, `SELECT COUNT(*), COALESCE(MIN(seq), 0), COALESCE(MAX(seq), 0)`+within,
		t.ID, typ, from, to, t.Seq).Scan(&count, &first, &last); err != nil {
		return nil, Failure(err)
	}
	stride := max(1, (count+int64(most)-1)/int64(most))
	return all(ctx, s.reader, scanEvent, `SELECT seq, type, body`+within+` AND (seq % $6 = 0 OR seq + 0 IN ($7, $8)) ORDER BY step`,
		t.ID, typ, from, to, t.Seq, stride, first, last)
}
