package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/rivermigrate"
)

// migrations are applied in the order of their names, and a database's version is how many it has
// had. One that has been released never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// prepare migrates the database, one process at a time.
func (s *Store) prepare(ctx context.Context, remote bool) error {
	lock := flock.New(filepath.Join(s.dir, "migration.lock"))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	// A migration may move files, so it must not run beside the wrong folder. A new database has no id yet.
	ids, _ := all(ctx, s.writer, scanValue[string], `SELECT id FROM home`)
	for _, id := range ids {
		if _, err := os.Stat(s.marker(id)); err != nil {
			return fmt.Errorf("the database belongs to another home folder; give --home the shared one: %w", err)
		}
	}
	if err := s.migrate(ctx, migrations); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(s.Driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil || !remote || len(ids) > 0 {
		return Failure(err)
	}
	id := NewID()
	if err := os.WriteFile(s.marker(id), nil, 0o644); err != nil {
		return err
	}
	return exec(ctx, s.writer, `INSERT INTO home VALUES ($1)`, id)
}

// marker is the file that pairs the home folder with a Postgres database.
func (s *Store) marker(id string) string { return filepath.Join(s.dir, "database-"+id) }

func (s *Store) migrate(ctx context.Context, files fs.FS) error {
	names, err := fs.Glob(files, "migrations/*.sql")
	if err != nil {
		return err
	}
	if err := exec(ctx, s.writer, `CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)`); err != nil {
		return err
	}
	var version int
	if err := s.writer.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM migrations`).Scan(&version); err != nil {
		return err
	}
	if version > len(names) {
		return fmt.Errorf("the database has version %d, from a newer streetcut; this one reads up to version %d, so upgrade it", version, len(names))
	}
	for ; version < len(names); version++ {
		script, err := fs.ReadFile(files, names[version])
		if err != nil {
			return err
		}
		err = s.transact(ctx, func(tx *sql.Tx) error {
			err := exec(ctx, tx, fmt.Sprintf("%s\nINSERT INTO migrations VALUES (%d);", script, version+1))
			if err == nil && version+1 == 3 {
				return s.gatherPhotos(ctx, tx)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", names[version], err)
		}
	}
	return nil
}
