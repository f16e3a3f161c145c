package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/sjson"
)

// Kind is what a task makes.
type Kind string

// The kinds.
const (
	Batch      Kind = "batch"
	Dataset    Kind = "dataset"
	Run        Kind = "run"
	Evaluation Kind = "evaluation"
)

// Noun returns what a message calls it.
func (k Kind) Noun() string { return strings.Replace(string(k), "dataset", "data set", 1) }

// State is where a task stands.
type State string

// The states. A task is Pausing or Stopping until its worker has saved its work.
const (
	Queued   State = "queued"
	Running  State = "running"
	Pausing  State = "pausing"
	Paused   State = "paused"
	Stopping State = "stopping"
	Stopped  State = "stopped"
	Failed   State = "failed"
	Done     State = "done"
)

// Ended reports whether a task in this state has nothing more to do.
func (s State) Ended() bool { return s == Stopped || s == Failed || s == Done }

// Task is a piece of long work and what has come of it. It has a series of events and a folder.
type Task struct {
	ID      string          `json:"id"`
	Kind    Kind            `json:"kind"`
	Name    string          `json:"name"`
	Created time.Time       `json:"created"`
	Spec    json.RawMessage `json:"spec"`    // what was asked for
	Summary json.RawMessage `json:"summary"` // what there is so far; small, with names of files for the rest
	State   State           `json:"state"`
	Error   string          `json:"error,omitempty"`
	Seq     int64           `json:"seq"` // of its latest event

	Job       int64 `json:"-"` // River's id for its latest job
	Attempt   int64 `json:"-"` // rises each time the task is queued or halted; only this attempt's workers may write
	Heartbeat int64 `json:"-"` // rises while one of them lives
	Crashes   int   `json:"-"` // workers that died since work was last saved
}

const taskColumns = `id, kind, name, created, spec, summary, state, error, seq, job, attempt, beat, crashes`

func scanTask(rows *sql.Rows, t *Task) error {
	var created int64
	err := rows.Scan(&t.ID, &t.Kind, &t.Name, &created, (*[]byte)(&t.Spec), (*[]byte)(&t.Summary),
		&t.State, &t.Error, &t.Seq, &t.Job, &t.Attempt, &t.Heartbeat, &t.Crashes)
	t.Created = time.UnixMicro(created)
	return err
}

// Task returns one task.
func (s *Store) Task(ctx context.Context, id string) (Task, error) {
	return one(ctx, s.reader, scanTask, "task", `SELECT `+taskColumns+` FROM tasks WHERE id = $1`, id)
}

// Tasks returns those of one kind, newest first.
func (s *Store) Tasks(ctx context.Context, kind Kind) ([]Task, error) {
	return all(ctx, s.reader, scanTask, `SELECT `+taskColumns+` FROM tasks WHERE kind = $1 ORDER BY created DESC`, kind)
}

// Unfinished returns the tasks that have not ended.
func (s *Store) Unfinished(ctx context.Context) ([]Task, error) {
	return all(ctx, s.reader, scanTask, `SELECT `+taskColumns+` FROM tasks WHERE state IN ($1, $2, $3, $4, $5)`,
		Queued, Running, Pausing, Paused, Stopping)
}

// TaskPath returns that of a file that a task's summary or events name, or of its folder.
func (s *Store) TaskPath(id, file string) string {
	return filepath.Join(s.dir, "tasks", id, filepath.FromSlash(file))
}

// Change is a task that is locked in a transaction. What is set in it is written at the end, but for
// its id, kind, time and spec. A new state becomes an event.
type Change struct {
	Task
	Tx *sql.Tx

	events []event
}

// SetSummary encodes a value as the summary.
func (c *Change) SetSummary(summary any) (err error) {
	c.Summary, err = json.Marshal(summary)
	return err
}

// Create adds a task, and makes a first change in the same transaction.
func (s *Store) Create(ctx context.Context, id string, kind Kind, spec any, change func(*Change) error) (t Task, err error) {
	text, err := json.Marshal(spec)
	if err != nil {
		return t, err
	}
	err = s.transact(ctx, func(tx *sql.Tx) (err error) {
		if err := exec(ctx, tx, `INSERT INTO tasks (`+taskColumns+`) VALUES ($1, $2, '', $3, $4, '{}', '', '', 0, 0, 0, 0, 0)`,
			id, kind, time.Now().UnixMicro(), string(text)); err != nil {
			return err
		}
		t, err = apply(ctx, tx, id, change)
		return err
	})
	return t, err
}

// Update changes a task and adds to its events: all of it, or nothing if change returns an error.
// Updates of one task happen one after the other, in whichever process.
func (s *Store) Update(ctx context.Context, id string, change func(*Change) error) (t Task, err error) {
	err = s.transact(ctx, func(tx *sql.Tx) (err error) {
		t, err = apply(ctx, tx, id, change)
		return err
	})
	return t, err
}

func apply(ctx context.Context, tx *sql.Tx, id string, change func(*Change) error) (Task, error) {
	// Writing the row locks it, in both databases.
	before, err := one(ctx, tx, scanTask, "task", `UPDATE tasks SET seq = seq WHERE id = $1 RETURNING `+taskColumns, id)
	if err != nil {
		return before, err
	}
	c := &Change{Task: before, Tx: tx}
	if err := change(c); err != nil {
		return before, err
	}
	c.Name, c.Error = Text(c.Name), Text(c.Error)
	if c.State != before.State {
		c.Emit("state", 0, struct {
			State State  `json:"state"`
			Error string `json:"error,omitempty"`
		}{c.State, c.Error})
	}
	if err := c.insertEvents(ctx); err != nil {
		return before, err
	}
	return c.Task, exec(ctx, tx, `UPDATE tasks SET name = $2, summary = $3, state = $4, error = $5, seq = $6,
		job = $7, attempt = $8, beat = $9, crashes = $10 WHERE id = $1`,
		c.ID, c.Name, string(c.Summary), c.State, c.Error, c.Seq, c.Job, c.Attempt, c.Heartbeat, c.Crashes)
}

// SetFinal notes in the summary of a failed task whether trying again is of no use.
func (c *Change) SetFinal(final bool) (err error) {
	if final {
		c.Summary, err = sjson.SetBytes(c.Summary, "final", true)
	}
	return err
}

// CanRetry reports whether the task has failed for a reason that may pass.
func (t Task) CanRetry() bool {
	var summary struct{ Final bool }
	return t.State == Failed && json.Unmarshal(t.Summary, &summary) == nil && !summary.Final
}
