package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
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
	Notice  string    `json:"notice,omitempty"` // only from AddModel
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
	return one(ctx, s.reader, scanModel, "model", `SELECT `+modelColumns+` FROM models WHERE id = $1`, id)
}

// Models returns all of them, newest first.
func (s *Store) Models(ctx context.Context) ([]Model, error) {
	return all(ctx, s.reader, scanModel, `SELECT `+modelColumns+` FROM models ORDER BY created DESC`)
}

// ModelFile returns the path of a model's weights.
func (s *Store) ModelFile(id string) string { return filepath.Join(s.dir, "models", id+".safetensors") }

// AddModel keeps a model's file, whose hash is its id. Adding the same one again leaves it as it was, and says so.
func (s *Store) AddModel(ctx context.Context, name string, file []byte, a About) (Model, error) {
	m := Model{ID: fmt.Sprintf("%.8x", sha256.Sum256(file)), Name: Text(name), Created: time.Now(), About: a}
	about, err := json.Marshal(m.About)
	if err != nil {
		return m, err
	}
	if err := disk.Write(s.ModelFile(m.ID), disk.Bytes(file)); err != nil {
		return m, err
	}
	err = exec(ctx, s.writer, `INSERT INTO models (`+modelColumns+`) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO NOTHING`,
		m.ID, m.Name, m.Created.UnixMicro(), string(about))
	kept, readErr := s.Model(ctx, m.ID)
	if kept.Created.UnixMicro() != m.Created.UnixMicro() {
		kept.Notice = fmt.Sprintf("These weights are already among your models, as “%s”.", kept.Name)
	}
	return kept, cmp.Or(err, readErr)
}

// PhotosOf returns how many photos a model has segmented.
func (s *Store) PhotosOf(ctx context.Context, id string) (n int, err error) {
	return one(ctx, s.reader, scanValue[int], "model", `SELECT COUNT(*) FROM photos WHERE model = $1 AND state = 'done'`, id)
}
