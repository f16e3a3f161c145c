// Package store keeps what must outlive a process: rows in SQLite or Postgres, and their files in
// the home folder. The same SQL runs on both, and any number of processes may share a store.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"streetcut/data/disk"
)

var (
	// ErrNotFound ends a sentence that names what was asked for.
	ErrNotFound = errors.New("does not exist")
	// ErrDatabase marks a failure of the database itself, after which it is worth trying again.
	ErrDatabase = errors.New("the database is not available")
)

// Store is a database and its home folder. It is safe for concurrent use.
type Store struct {
	// Driver lets River keep its jobs in the same database.
	Driver riverdriver.Driver[*sql.Tx]

	dir            string
	writer, reader *sql.DB
}

// Open connects to Postgres at a URL, or to SQLite in dir if the URL is empty, and brings the
// database up to date.
func Open(ctx context.Context, dir, databaseURL string) (s *Store, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	s = &Store{dir: dir}
	name := filepath.Join(dir, "streetcut.db")
	if databaseURL == "" {
		err = s.openSQLite(name)
	} else {
		name, err = s.openPostgres(databaseURL)
	}
	if err != nil {
		return nil, err
	}
	if err := s.prepare(ctx, databaseURL != ""); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), s.Close())
	}
	return s, nil
}

// openSQLite has one connection write, so that writers queue up here and readers never wait for them.
func (s *Store) openSQLite(path string) (err error) {
	source := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=foreign_keys(1)&_txlock=immediate",
	}
	if s.writer, err = sql.Open("sqlite", source.String()); err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	s.Driver = riversqlite.New(s.writer)
	if s.reader, err = sql.Open("sqlite", source.String()); err == nil {
		s.reader.SetMaxOpenConns(connections)
	}
	return err
}

const connections = 8

// openPostgres returns the database's name for messages, which has no password.
func (s *Store) openPostgres(databaseURL string) (name string, err error) {
	address, err := url.Parse(databaseURL)
	if err != nil || address.Scheme != "postgres" && address.Scheme != "postgresql" {
		return "", errors.New("the database's URL must have the form postgres://user:password@host/name")
	}
	if s.writer, err = sql.Open("pgx", databaseURL); err != nil {
		return "", err
	}
	s.writer.SetMaxOpenConns(connections)
	s.writer.SetMaxIdleConns(connections)
	s.reader, s.Driver = s.writer, riverdatabasesql.New(s.writer)
	return "postgres://" + address.Host + address.Path, nil
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// NewID returns a name that nothing else has. It is safe in a path and in a URL.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

// Failure marks a statement's error, if there is one, with ErrDatabase.
func Failure(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok && e.Code() == sqlite3.SQLITE_FULL {
		err = disk.ErrFull
	}
	return fmt.Errorf("%w: %w", ErrDatabase, err)
}

// transact commits what change does, unless it returns an error.
func (s *Store) transact(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return Failure(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return err
	}
	return Failure(tx.Commit())
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// all returns a query's rows, each read by scan.
func all[T any](ctx context.Context, db querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, Failure(err)
	}
	defer func() { _ = rows.Close() }()
	values := []T{}
	for rows.Next() {
		values = append(values, *new(T))
		if err := scan(rows, &values[len(values)-1]); err != nil {
			return nil, Failure(err)
		}
	}
	return values, Failure(rows.Err())
}

// one returns the row of a query whose only argument is an id.
func one[T any](ctx context.Context, db querier, scan func(*sql.Rows, *T) error, query, id string) (value T, err error) {
	values, err := all(ctx, db, scan, query, Text(id))
	if err != nil {
		return value, err
	}
	if len(values) == 0 {
		return value, fmt.Errorf("%q %w", id, ErrNotFound)
	}
	return values[0], nil
}

// Text returns a string without the bytes that Postgres refuses in text.
func Text(s string) string { return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "") }
