package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"streetcut/data/store/storetest"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/testenv/sure"
)

func open(t testing.TB, dir, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir, url)
	sure.OK(t, err)
	t.Cleanup(func() { sure.OK(t, s.Close()) })
	return s
}

// onBoth runs a test with a new home folder on each database.
func onBoth(t *testing.T, test func(t *testing.T, dir, url string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, t.TempDir()+"/a b?#%", "") })
	t.Run("postgres", func(t *testing.T) { test(t, t.TempDir(), storetest.Postgres(t)) })
}

type point struct {
	Step int `json:"step"`
}

// curve makes a task with an event at every tenth step.
func curve(t testing.TB, s *Store, steps int) Task {
	t.Helper()
	task, err := s.Create(t.Context(), NewID(), "run", nil, func(c *Change) error {
		for step := 10; step <= steps; step += 10 {
			c.Emit("progress", step, point{step})
		}
		return nil
	})
	sure.OK(t, err)
	return task
}

func TestAFollowerGetsEveryEventOfEveryProcessOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, dir, url string) {
		const each = 20
		stores := []*Store{open(t, dir, url), open(t, dir, url)}
		task := curve(t, stores[0], 10*(page+5))
		update := func(s *Store, change func(*Change)) {
			if _, err := s.Update(t.Context(), task.ID, func(c *Change) error { change(c); return nil }); err != nil {
				t.Error(err)
			}
		}
		go func() {
			var writers sync.WaitGroup
			for i := range 2 * each {
				writers.Go(func() { update(stores[i%2], func(c *Change) { c.Emit("stage", 0, point{}) }) })
			}
			writers.Wait()
			update(stores[1], func(c *Change) { c.State = Done })
		}()
		last := int64(3)
		_, err := stores[0].Follow(t.Context(), task.ID, last, func(e Event) error {
			var body struct{ Seq int64 }
			last++
			if json.Unmarshal(e.Body, &body) != nil || body.Seq != last {
				return fmt.Errorf("got %s, want number %d", e.Body, last)
			}
			return nil
		})
		if want := task.Seq + 2*each + 1; err != nil || last != want {
			t.Errorf("followed to event %d of %d: %v", last, want, err)
		}
	})
}

func TestAFailedChangeLeavesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, dir, url string) {
		s, refused := open(t, dir, url), errors.New("refused")
		task := curve(t, s, 10)
		_, err := s.Update(t.Context(), task.ID, func(c *Change) error {
			c.State = Done
			c.Emit("stage", 0, point{})
			return refused
		})
		after, _ := s.Task(t.Context(), task.ID)
		if !errors.Is(err, refused) || after.State == Done || after.Seq != 1 {
			t.Errorf("got %v and %+v", err, after)
		}
	})
}

func TestAnyTextIsOnlyText(t *testing.T) {
	onBoth(t, func(t *testing.T, dir, url string) {
		const name = "'); DROP TABLE tasks; -- $1 🚗"
		s := open(t, dir, url)
		task := curve(t, s, 0)
		_, err := s.Update(t.Context(), task.ID, func(c *Change) error { c.Name = name + "\x00\xff"; return nil })
		sure.OK(t, err)
		if task, err = s.Task(t.Context(), task.ID); task.Name != name+"\uFFFD" {
			t.Errorf("the name came back as %q: %v", task.Name, err)
		}
		if _, err := s.Task(t.Context(), "../\x00\xff"); fault.KindOf(err) != fault.NotFound {
			t.Errorf("an odd id: %v", err)
		}
	})
}

func TestSampleThinsEvenlyAndKeepsBothEnds(t *testing.T) {
	onBoth(t, func(t *testing.T, dir, url string) {
		s := open(t, dir, url)
		task := curve(t, s, 1030)
		for _, c := range []struct {
			from, to, most int
			seq            int64
			want           string
		}{
			{0, 1e6, 4, task.Seq, "[10 260 520 780 1030]"},
			{495, 530, 4, task.Seq, "[500 510 520 530]"},
			{0, 1e6, 4, 2, "[10 20]"},
			{2000, 1e6, 4, task.Seq, "[]"},
		} {
			events, err := s.Sample(t.Context(), Task{ID: task.ID, Seq: c.seq}, "progress", c.from, c.to, c.most)
			sure.OK(t, err)
			steps := make([]int, len(events))
			for i, e := range events {
				var p point
				sure.OK(t, json.Unmarshal(e.Body, &p))
				steps[i] = p.Step
			}
			if fmt.Sprint(steps) != c.want {
				t.Errorf("%+v: got %v", c, steps)
			}
		}
	})
}

func TestMigrationsAreNumberedInOrder(t *testing.T) {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	sure.OK(t, err)
	for i, name := range names {
		if !strings.HasPrefix(name, fmt.Sprintf("migrations/%03d_", i+1)) {
			t.Errorf("%s is migration %d", name, i+1)
		}
	}
}

func TestAMigrationIsAppliedWholeAndOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, dir, url string) {
		s, later := open(t, dir, url), fstest.MapFS{}
		names, err := fs.Glob(migrations, "migrations/*.sql")
		sure.OK(t, err)
		for _, name := range names {
			later[name] = &fstest.MapFile{Data: []byte("this one is not applied again;")}
		}
		const script = "CREATE TABLE notes (n BIGINT); INSERT INTO notes VALUES (1);"
		later["migrations/999_notes.sql"] = &fstest.MapFile{Data: []byte(script + " a mistake;")}
		if err := s.migrate(t.Context(), later); err == nil || !strings.Contains(err.Error(), "999_notes.sql") {
			t.Errorf("a faulty migration gave %v", err)
		}
		later["migrations/999_notes.sql"].Data = []byte(script)
		sure.OK(t, errors.Join(s.migrate(t.Context(), later), s.migrate(t.Context(), later)))
		notes, err := all(t.Context(), s.reader, func(rows *sql.Rows, n *int) error { return rows.Scan(n) }, "SELECT n FROM notes")
		if len(notes) != 1 {
			t.Errorf("got notes %v: %v", notes, err)
		}

		if _, err := Open(t.Context(), dir, url); err == nil || !strings.Contains(err.Error(), "from a newer streetcut") {
			t.Errorf("opening a newer database gave %v", err)
		}
	})
}

func TestPostgresRefusesAnotherHome(t *testing.T) {
	url := storetest.Postgres(t)
	open(t, t.TempDir(), url)
	if _, err := Open(t.Context(), t.TempDir(), url); err == nil || !strings.Contains(err.Error(), "--home") {
		t.Errorf("got %v", err)
	}
}

func TestAWrongURLIsNotRepeated(t *testing.T) {
	for _, url := range []string{"mysql://me:secret@db/x", "postgres://me:secret%zz@db/x"} {
		if _, err := Open(t.Context(), t.TempDir(), url); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}

func BenchmarkSampleOf650000Steps(b *testing.B) {
	s := open(b, b.TempDir(), "")
	task := curve(b, s, 650_000)
	for b.Loop() {
		_, err := s.Sample(b.Context(), task, "progress", 0, 650_000, 2000)
		sure.OK(b, err)
	}
}
