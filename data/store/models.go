package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"streetcut/data/disk"
	"streetcut/pipeline/model"
)

// Model is a model that photos can be segmented with.
type Model struct {
	ID      string    `json:"id"` // from the hash of its file
	Name    string    `json:"name"`
	Created time.Time `json:"created,omitzero"`
	About
}

// About says what a model is and where it comes from.
type About struct {
	model.Card
	Run  string `json:"run,omitempty"` // which may have been deleted since
	Step int    `json:"step,omitempty"`
}

const modelColumns = `id, name, created, about`

func scanModel(rows *sql.Rows, m *Model) error {
	var created int64
	var about []byte
	if err := rows.Scan(&m.ID, &m.Name, &created, &about); err != nil {
		return err
	}
	m.Created = time.UnixMicro(created)
	return json.Unmarshal(about, &m.About)
}

// Model returns one model.
func (s *Store) Model(ctx context.Context, id string) (Model, error) {
	return one(ctx, s.reader, scanModel, `SELECT `+modelColumns+` FROM models WHERE id = $1`, id)
}

// Models returns all of them, newest first.
func (s *Store) Models(ctx context.Context) ([]Model, error) {
	return all(ctx, s.reader, scanModel, `SELECT `+modelColumns+` FROM models ORDER BY created DESC`)
}

// ModelFile returns the path of a model's weights.
func (s *Store) ModelFile(m Model) string { return filepath.Join(s.dir, "models", m.ID+".safetensors") }

// AddModel keeps the weights that a run had at a step. Adding the same ones again only renames them.
func (s *Store) AddModel(ctx context.Context, name string, weights *model.Model, run string, step int) (Model, error) {
	var file bytes.Buffer
	if err := weights.Write(&file); err != nil {
		return Model{}, err
	}
	hash := sha256.Sum256(file.Bytes())
	m := Model{ID: hex.EncodeToString(hash[:8]), Name: Text(name), Created: time.Now(), About: About{weights.Card, run, step}}
	about, err := json.Marshal(m.About)
	if err != nil {
		return m, err
	}
	if err := disk.Write(s.ModelFile(m), func(w io.Writer) error { _, err := file.WriteTo(w); return err }); err != nil {
		return m, err
	}
	_, err = s.writer.ExecContext(ctx, `INSERT INTO models (`+modelColumns+`) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET name = excluded.name`, m.ID, m.Name, m.Created.UnixMicro(), string(about))
	return m, Failure(err)
}

// DeleteModel removes a model and its file.
func (s *Store) DeleteModel(ctx context.Context, id string) error {
	m, err := one(ctx, s.writer, scanModel, `DELETE FROM models WHERE id = $1 RETURNING `+modelColumns, id)
	if err != nil {
		return err
	}
	return os.RemoveAll(s.ModelFile(m))
}
