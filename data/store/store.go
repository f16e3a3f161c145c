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
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"streetcut/data/disk"
	"streetcut/pipeline/fault"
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
	if err := disk.CheckHome(dir); err != nil {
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
	if err := s.Insist(func() error { return s.prepare(ctx, databaseURL != "") }); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), s.Close())
	}
	s.refillReserve()
	s.DiscardAbandoned()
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

// Failure makes a fault of a statement's error, if there is one: the disk is full, or the database is Unavailable.
func Failure(err error) error {
	if err == nil {
		return nil
	}
	full := []int{sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE}
	if e, ok := errors.AsType[*sqlite.Error](err); ok && slices.Contains(full, e.Code()) {
		return disk.ErrFull
	}
	return fault.Unavailable.Errorf("the database is not available: %w", err)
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
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

func exec(ctx context.Context, db querier, query string, args ...any) error {
	_, err := db.ExecContext(ctx, query, args...)
	return Failure(err)
}

func scanValue[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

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
func one[T any](ctx context.Context, db querier, scan func(*sql.Rows, *T) error, noun, query, id string) (value T, err error) {
	values, err := all(ctx, db, scan, query, Text(id))
	if err != nil {
		return value, err
	}
	if len(values) == 0 {
		return value, NotFound(noun, id)
	}
	return values[0], nil
}

// NotFound is the fault of asking for an id that nothing of a kind has.
func NotFound(noun, id string) error {
	if madeUp.MatchString(id) {
		return fault.NotFound.Errorf("the %s does not exist; it may have been deleted", noun)
	}
	return fault.NotFound.Errorf("the %s %q does not exist", noun, id)
}

// madeUp matches the ids of NewID and of models, which mean nothing to a person.
var madeUp = regexp.MustCompile(`^([a-z2-7]{12}|[0-9a-f]{16})$`)

// Text returns a string without the bytes that Postgres refuses in text.
func Text(s string) string { return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "") }
