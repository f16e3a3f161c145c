package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"time"

	"streetcut/data/disk"
	"streetcut/data/photo"
	"streetcut/data/result"
	"streetcut/pipeline"
	"streetcut/pipeline/scene"
)

// gatherPhotos ends migration 3. Before it, a photo of the history was a record.json in its folder, a
// photo of a batch was a row of batch_photos, and one that had been opened from a batch was both.
// The files of results stay as they are, since package result reads them. It can be run again after a crash.
func (s *Store) gatherPhotos(ctx context.Context, tx *sql.Tx) error {
	history := s.readRecords()
	batches, err := all(ctx, tx, scanTask, `SELECT `+taskColumns+` FROM tasks WHERE kind = 'batch'`)
	for i := 0; i < len(batches) && err == nil; i++ {
		err = s.gatherBatch(ctx, tx, batches[i], history)
	}
	for _, p := range history {
		err = cmp.Or(err, insertPhoto(ctx, tx, p))
	}
	return cmp.Or(err, exec(ctx, tx, `DROP TABLE batch_photos`), os.RemoveAll(s.photoDir("drafts")), os.RemoveAll(s.photoDir("lock")))
}

func (s *Store) readRecords() map[string]Photo {
	history := map[string]Photo{}
	folders, _ := os.ReadDir(s.photoDir("")) // there may be none
	for _, folder := range folders {
		id := folder.Name()
		var record struct {
			Name, Model string
			Created     time.Time
			Revision    int
			Details
		}
		switch err := disk.ReadJSON(s.PhotoPath(id, "record.json"), &record); {
		case errors.Is(err, fs.ErrNotExist), !folder.IsDir():
		case err != nil:
			history[id] = Photo{ID: id, Listed: time.Now(), Name: id, State: Failed, Error: damagedRecord}
		default:
			for _, step := range record.Steps {
				record.Issued = max(record.Issued, step.Instances)
			}
			header, _ := photo.InspectFile(s.PhotoPath(id, PhotoFile))
			header.Projection = "" // it was segmented as a flat photo, whatever its tags say
			history[id] = Photo{
				ID: id, Listed: record.Created, Name: record.Name, Model: record.Model, State: Done, Revision: record.Revision,
				Meta: header.Meta, Details: record.Details,
			}
		}
	}
	return history
}

// batchRow is a row of batch_photos.
type batchRow struct {
	Photo
	result, figures string
	entry, step     string // in the history, and its step that the result equals
}

// gatherBatch takes the photos that it joins with rows out of history.
func (s *Store) gatherBatch(ctx context.Context, tx *sql.Tx, batch Task, history map[string]Photo) error {
	var spec struct {
		Model   string
		Classes scene.Classes
	}
	if err := json.Unmarshal(batch.Spec, &spec); err != nil {
		return err
	}
	rows, err := all(ctx, tx, func(rows *sql.Rows, r *batchRow) error {
		return rows.Scan(&r.Number, &r.Name, &r.Stem, &r.Source, &r.State, &r.Error, &r.result, &r.figures, &r.entry, &r.step)
	}, `SELECT number, name, stem, file, state, error, result, figures, entry, step FROM batch_photos WHERE task = $1`, batch.ID)
	for i := 0; i < len(rows) && err == nil; i++ {
		r := &rows[i]
		r.ID, r.Task, r.Model = fmt.Sprint(batch.ID, "-", r.Number), batch.ID, spec.Model
		if r.State == Done {
			r.Classes = spec.Classes
			err = s.gatherResult(r, history)
		} else if r.State != Failed {
			r.State = Queued
		}
		err = cmp.Or(err, insertPhoto(ctx, tx, r.Photo))
	}
	return err
}

func (s *Store) gatherResult(r *batchRow, history map[string]Photo) error {
	var figures struct {
		Time                string
		Latitude, Longitude *float64
		Corrected           bool
	}
	if cmp.Or(json.Unmarshal([]byte(r.figures), &figures), json.Unmarshal([]byte(r.figures), &r.Details)) != nil {
		r.State, r.Error = Failed, damagedRecord
		return nil
	}
	r.Time, _ = time.Parse(time.DateTime, figures.Time)
	if figures.Latitude != nil {
		r.Position = &photo.Position{Latitude: *figures.Latitude, Longitude: *figures.Longitude}
	}
	for _, count := range r.Counts {
		r.Issued += count
	}
	pack := Step{File: path.Base(r.result), Instances: r.Issued, Corrected: figures.Corrected}
	r.Steps = []Step{pack}

	if opened := history[r.entry]; len(opened.Steps) > 0 {
		delete(history, r.entry)
		r.ID, r.Listed, r.Revision, r.Issued = opened.ID, opened.Listed, opened.Revision, opened.Issued
		r.Steps, r.At = opened.Steps, opened.At
		if r.Step().File != r.step { // the batch had yet to take a correction
			s.refigure(&r.Photo)
		} else if r.Step().Action == "" { // which was shrunk from the pack
			r.Steps[r.At] = pack
		}
	}
	return cmp.Or(s.MoveSource(r.Photo), move(s.TaskPath(r.Task, r.result), s.PhotoPath(r.ID, pack.File)))
}

// refigure leaves the figures of a photo with damaged files as they are.
func (s *Store) refigure(p *Photo) {
	state, _, stateErr := result.Read(s.PhotoPath(p.ID, p.Step().File), p.Classes, false)
	full, photoErr := photo.Read(s.PhotoPath(p.ID, PhotoFile))
	if stateErr == nil && photoErr == nil {
		p.SetFigures(pipeline.Enlarge(&state.Segmentation, pipeline.Working(full), full))
	}
}
