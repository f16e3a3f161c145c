package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"io"
	"os"
	"path/filepath"

	"streetcut/pipeline/fault"
)

// Deleting works on a full disk, though SQLite needs room even to remove a row. The room comes from the
// files of what is deleted, and from a file that is kept in reserve.
const reserveBytes, reserveStep = 4 << 20, 256 << 10

func (s *Store) reserve() string { return filepath.Join(s.dir, "reserve") }

// refillReserve takes as much of it as there is room for. It is random so that no disk compresses it.
func (s *Store) refillReserve() {
	file, err := os.OpenFile(s.reserve(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil {
		_, _ = io.CopyN(file, rand.Reader, reserveBytes-info.Size())
	}
}

// Insist repeats a small write that a full disk refuses, each time with more of the reserve given up.
func (s *Store) Insist(write func() error) error {
	for {
		err := write()
		if fault.KindOf(err) != fault.DiskFull {
			return err
		}
		info, missing := os.Stat(s.reserve())
		if missing != nil || info.Size() == 0 || os.Truncate(s.reserve(), max(info.Size()-reserveStep, 0)) != nil {
			return err
		}
	}
}

// remove deletes the rows of a table that a condition on an id chooses, and then the file or folder of
// each. On a full disk the files go first. It returns how many there were.
func (s *Store) remove(ctx context.Context, table, condition, id string, path func(id string) string) (int, error) {
	ctx = context.WithoutCancel(ctx)
	var ids []string
	removeRows := func() error {
		return s.transact(ctx, func(tx *sql.Tx) (err error) {
			ids, err = all(ctx, tx, scanValue[string], `DELETE FROM `+table+` WHERE `+condition+` RETURNING id`, id)
			return err
		})
	}
	removeFiles := func() {
		for _, id := range ids {
			_ = os.RemoveAll(path(id)) // it fails where a worker is writing, which then removes the rest
		}
	}
	err := removeRows()
	if fault.KindOf(err) == fault.DiskFull {
		if ids, err = all(ctx, s.reader, scanValue[string], `SELECT id FROM `+table+` WHERE `+condition, id); err != nil {
			return 0, err
		}
		removeFiles()
		err = s.Insist(removeRows)
	}
	if err != nil {
		return 0, err
	}
	removeFiles()
	s.refillReserve()
	return len(ids), nil
}

func (s *Store) photoDir(id string) string { return s.PhotoPath(id, "") }

// DeleteTask removes a task with its events, its folder, and those of its photos that are not in the history.
func (s *Store) DeleteTask(ctx context.Context, id string) error {
	// A few at a time, so that other writers get their turn. The second round finds any that were added meanwhile.
	removePhotos := func(condition string) error {
		for {
			n, err := s.remove(ctx, "photos", `id IN (SELECT id FROM photos WHERE listed = 0 AND `+condition+` ORDER BY number LIMIT 200)`, id, s.photoDir)
			if n == 0 {
				return err
			}
		}
	}
	if err := removePhotos(`task = $1`); err != nil {
		return err
	}
	if _, err := s.remove(ctx, "tasks", `id = $1`, id, func(id string) string { return s.TaskPath(id, "") }); err != nil {
		return err
	}
	return removePhotos(`(task = $1 OR task IS NULL)`)
}

// Unlist takes a photo out of the history, and removes it unless it belongs to a task.
func (s *Store) Unlist(ctx context.Context, id string) error {
	if n, err := s.remove(ctx, "photos", `id = $1 AND task IS NULL`, id, s.photoDir); n > 0 || err != nil {
		return err
	}
	return s.Insist(func() error { return exec(ctx, s.writer, `UPDATE photos SET listed = 0 WHERE id = $1`, id) })
}

// DeletePhoto removes a photo with its files.
func (s *Store) DeletePhoto(ctx context.Context, id string) error {
	_, err := s.remove(ctx, "photos", `id = $1`, id, s.photoDir)
	return err
}

// DeleteModel removes a model and its file.
func (s *Store) DeleteModel(ctx context.Context, id string) error {
	_, err := s.remove(ctx, "models", `id = $1`, id, s.ModelFile)
	return err
}
