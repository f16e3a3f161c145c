package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"time"

	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/unary"
	"streetcut/data/video"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
)

// The files in a photo's folder, beside those that its steps name.
const (
	PhotoFile = "photo"       // as it came
	UnaryFile = "unary"       // as it came
	Preview   = "preview.jpg" // upright, at the working size; it may be missing
	Thumbnail = "thumbnail.jpg"
)

// Photo is a photo with its result and its corrections.
type Photo struct {
	ID     string
	Task   string    // the batch or data set that it belongs to, if any
	Number int       // there
	Listed time.Time // when it entered the history; zero if it is not there
	Name   string    // of the file that was uploaded, perhaps with folders: text, never a path here
	Model  string
	// State is Queued, Running once it has a job, and then Done or Failed. A damaged record reads as Failed.
	State    State
	Error    string
	Starts   int // of work on it that has not ended
	Revision int // grows with every change to the result
	photo.Meta
	Details
}

// Details are what no query asks about a photo.
type Details struct {
	Width   int           `json:"width"`
	Height  int           `json:"height"`
	Classes scene.Classes `json:"classes"`

	Steps  []Step `json:"steps,omitempty"`
	At     int    `json:"at"`     // the step that is the result; those after it were undone
	Issued int    `json:"issued"` // the latest id that an instance was given

	Kernels filter.Kernels `json:"kernels,omitzero"` // the CRF's defaults
	Unary   *unary.Options `json:"unary,omitempty"`  // set if the photo came with its own unaries, and has no steps

	Labelling *Labelling `json:"labelling,omitempty"` // set for a photo of a data set, which has no model

	// The rest is for a photo of a task. Its figures are those of the result, at the photo's size.
	Stem          string             `json:"stem,omitempty"`    // what the names of its exports start with
	Source        string             `json:"source,omitempty"`  // its file in the task's folder, until it is first worked on
	Frame         *video.Frame       `json:"frame,omitempty"`   // set if Source is a video, which stays there
	Problem       string             `json:"problem,omitempty"` // why it is bound to fail, as a zip that cannot be unpacked is
	Shares        map[string]float64 `json:"shares,omitempty"`
	Counts        map[string]int     `json:"counts,omitempty"`
	SkyViewFactor *float64           `json:"skyViewFactor,omitempty"`
}

// record is the column details: those, and what has no column of a photo's Meta.
type record struct {
	Details
	Heading    *float64         `json:"heading,omitempty"`
	Projection scene.Projection `json:"projection,omitempty"`
}

// Line returns what the summary says about a task's photo.
func (p Photo) Line() export.Line {
	return export.Line{Name: p.Name, Meta: p.Meta, Shares: p.Shares, Counts: p.Counts, SkyViewFactor: p.SkyViewFactor}
}

// Step is one state of a photo's result.
type Step struct {
	File      string `json:"file"`
	Action    string `json:"action,omitempty"` // that led here; empty for the first
	Instances int    `json:"instances"`
	Corrected bool   `json:"corrected,omitempty"`
	K         int    `json:"k,omitempty"`        // that was asked for
	Settings  string `json:"settings,omitempty"` // of the CRF, as a query

	// Classes are those of a data set when the step was made: their ids, each with * if it had instances.
	Classes string `json:"classes,omitempty"`
	// Clicks counts those of the action "click". If it Refines, it redraws the object of the step before it.
	Clicks  int  `json:"clicks,omitempty"`
	Refines bool `json:"refines,omitempty"`
	Rough   bool `json:"rough,omitempty"` // a closer look would outline it better
}

// Labelling is how far a photo of a data set is.
type Labelling struct {
	Done    bool    `json:"done,omitempty"`
	Round   int     `json:"round,omitempty"` // of the proposals that it last got
	Sure    float64 `json:"sure,omitempty"`  // from 0 to 1, the model of that proposal
	Tallies []Tally `json:"tallies,omitempty"`

	ClassIDs []int `json:"-"` // of the data set's classes as they are now
}

// Tally is what a photo adds to its data set's report for one class.
type Tally struct {
	Class   int            `json:"class"` // its id
	Pixels  int            `json:"pixels"`
	Origins map[string]int `json:"origins,omitempty"` // how many labels have each
}

// Size returns the photo's upright width and height.
func (d Details) Size() image.Point { return image.Pt(d.Width, d.Height) }

// Step returns the step that is the result, or the zero Step.
func (d Details) Step() Step {
	if d.At < 0 || d.At >= len(d.Steps) {
		return Step{}
	}
	return d.Steps[d.At]
}

// SetFigures takes them from the result at the photo's size.
func (d *Details) SetFigures(full *scene.Segmentation) {
	r := export.NewResult(full)
	d.Shares, d.Counts, d.SkyViewFactor = r.Shares, r.Counts(), r.SkyViewFactor
}

// PhotoPath returns that of a file in a photo's folder, or of the folder.
func (s *Store) PhotoPath(id, file string) string { return filepath.Join(s.dir, "photos", id, file) }

// MoveSource moves a photo's file from its task's folder to its own, unless that has been done.
func (s *Store) MoveSource(p Photo) error {
	return move(s.TaskPath(p.Task, p.Source), s.PhotoPath(p.ID, PhotoFile))
}

const photoColumns = `id, task, number, listed, name, model, state, error, starts, revision, taken, latitude, longitude, details`

func scanPhoto(rows *sql.Rows, p *Photo) error {
	var task sql.NullString
	var listed int64
	var taken, details string
	var latitude, longitude sql.NullFloat64
	err := rows.Scan(&p.ID, &task, &p.Number, &listed, &p.Name, &p.Model, &p.State, &p.Error, &p.Starts, &p.Revision, &taken, &latitude, &longitude, &details)
	p.Task = task.String
	taken, p.Offset, _ = strings.Cut(taken, " ")
	p.Time, _ = time.Parse(time.RFC3339, taken) // zero if it is empty
	if listed > 0 {
		p.Listed = time.UnixMicro(listed).UTC()
	}
	if latitude.Valid {
		p.Position = &photo.Position{Latitude: latitude.Float64, Longitude: longitude.Float64}
	}
	var r record
	if damage := json.Unmarshal([]byte(details), &r); damage != nil {
		p.State, p.Error = Failed, damagedRecord
	}
	p.Details, p.Heading, p.Projection = r.Details, r.Heading, r.Projection
	return err
}

const damagedRecord = "the photo's record is damaged; delete the photo and upload it again"

// Photo returns one photo.
func (s *Store) Photo(ctx context.Context, id string) (Photo, error) {
	p, err := one(ctx, s.reader, scanPhoto, "photo", `SELECT `+photoColumns+` FROM photos WHERE id = $1`, id)
	if fault.KindOf(err) == fault.NotFound {
		err = fmt.Errorf("%w; it may have been deleted", err)
	}
	return p, err
}

// AddPhoto adds a photo whose files are in place.
func (s *Store) AddPhoto(ctx context.Context, p Photo) error {
	return s.transact(ctx, func(tx *sql.Tx) error { return insertPhoto(ctx, tx, p) })
}

func insertPhoto(ctx context.Context, tx *sql.Tx, p Photo) error {
	listed := max(p.Listed.UnixMicro(), 0)
	err := exec(ctx, tx, `INSERT INTO photos (`+photoColumns+`) VALUES ($1, NULLIF($2, ''), $3, $4, $5, $6, '', '', 0, $7, '', NULL, NULL, '')`,
		p.ID, p.Task, p.Number, listed, Text(p.Name), p.Model, p.Revision)
	if err != nil {
		return err
	}
	return updatePhoto(ctx, tx, p, `TRUE`)
}

// ErrChanged says that a photo is no longer as it was read.
var ErrChanged = fault.Conflict.Errorf("the photo has been changed meanwhile, perhaps in another tab; look at it again")

// Revise saves a photo with the next revision, unless it has changed since it was read.
func (s *Store) Revise(ctx context.Context, p *Photo) error {
	p.Revision++
	return s.transact(ctx, func(tx *sql.Tx) error { return updatePhoto(ctx, tx, *p, `revision = $4 - 1`) })
}

// updatePhoto writes all that work on a photo changes, if a condition holds for its row.
func updatePhoto(ctx context.Context, tx *sql.Tx, p Photo, condition string) error {
	details, err := json.Marshal(record{p.Details, p.Heading, p.Projection})
	if err != nil {
		return err
	}
	var taken string
	var latitude, longitude *float64
	if !p.Time.IsZero() {
		taken = strings.TrimSpace(p.Time.Format(time.RFC3339) + " " + p.Offset)
	}
	if p.Position != nil {
		latitude, longitude = &p.Position.Latitude, &p.Position.Longitude
	}
	updated, err := all(ctx, tx, scanValue[string], `UPDATE photos SET state = $2, error = $3, revision = $4, taken = $5,
		latitude = $6, longitude = $7, details = $8 WHERE id = $1 AND `+condition+` RETURNING id`,
		p.ID, p.State, Text(p.Error), p.Revision, taken, latitude, longitude, string(details))
	if err != nil || len(updated) == 0 {
		return cmp.Or(err, ErrChanged)
	}
	if p.Shares == nil {
		return nil
	}
	err = exec(ctx, tx, `DELETE FROM figures WHERE photo = $1`, p.ID)
	for label, class := range p.Classes {
		if share := p.Shares[class.Name]; share > 0 && err == nil {
			err = exec(ctx, tx, `INSERT INTO figures VALUES ($1, $2, $3, $4)`, p.ID, label, share, p.Counts[class.Name])
		}
	}
	if p.SkyViewFactor != nil && err == nil {
		err = exec(ctx, tx, `INSERT INTO figures VALUES ($1, $2, $3, 0)`, p.ID, export.SkyView.Class, *p.SkyViewFactor)
	}
	return err
}

// List puts a photo in the history, unless it is there.
func (s *Store) List(ctx context.Context, id string) error {
	return exec(ctx, s.writer, `UPDATE photos SET listed = $2 WHERE id = $1 AND listed = 0`, id, time.Now().UnixMicro())
}

// History returns some of the photos in it, newest first, and how many it has.
func (s *Store) History(ctx context.Context, offset, limit int) ([]Photo, int, error) {
	photos, err := all(ctx, s.reader, scanPhoto, `SELECT `+photoColumns+` FROM photos WHERE listed > 0 ORDER BY listed DESC LIMIT $1 OFFSET $2`, limit, offset)
	if err != nil {
		return nil, 0, err
	}
	total, err := all(ctx, s.reader, scanValue[int], `SELECT COUNT(*) FROM photos WHERE listed > 0`)
	if err != nil {
		return nil, 0, err
	}
	return photos, total[0], nil
}
