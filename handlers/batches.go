package handlers

import (
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/go-chi/chi/v5"

	"streetcut/data/dataset"
	"streetcut/data/export"
	"streetcut/jobs"
	"streetcut/pipeline/fault"
	"streetcut/templates"
)

// How many of a batch's photos one answer lists.
const (
	rowsPerPage = 50
	maxRows     = 1000
)

func (p *Photos) batchRoutes(r chi.Router) {
	s := p.studio
	r.Get("/batches", stored(p.batchesPage))
	r.Get("/batches/{id}", p.batch(p.batchPage))

	s.taskRoutes(r, "/api/v1/batches", jobs.KindBatch)
	r.Post("/api/v1/batches", stored(p.startBatch))
	r.Post("/api/v1/batches/{id}/pause", s.task(jobs.KindBatch, steer(s.jobs.Pause)))
	r.Post("/api/v1/batches/{id}/cancel", s.task(jobs.KindBatch, steer(s.jobs.Stop)))
	r.Get("/api/v1/batches/{id}/files/{file}", p.batch(p.batchFile))
	r.Get("/api/v1/batches/{id}/photos", p.batch(p.listBatchPhotos))
	r.Get("/api/v1/batches/{id}/photos/{number}/thumbnail.jpg", p.batchPhoto(p.batchThumbnail))
	r.Post("/api/v1/batches/{id}/photos/{number}/open", p.batchPhoto(p.openBatchPhoto))
}

// batch adapts a handler of the batch that the path names, which first takes in its photos' corrections.
func (p *Photos) batch(serve func(http.ResponseWriter, *http.Request, jobs.Batch) error) http.HandlerFunc {
	return stored(func(w http.ResponseWriter, r *http.Request) error {
		b, err := p.studio.jobs.Batch(r.Context(), pathID(r))
		if err == nil {
			err = p.studio.jobs.TakeCorrections(r.Context(), b.ID, p.album)
		}
		if err != nil {
			return editStatus(err)
		}
		return serve(w, r, b)
	})
}

func (p *Photos) startBatch(w http.ResponseWriter, r *http.Request) error {
	if err := allowBody(w, r, dataset.MaxZipBytes); err != nil {
		return err
	}
	draft, values := p.studio.jobs.BeginBatch(), r.URL.Query()
	defer draft.Discard()
	err := receiveBatch(w, r, draft, values)
	if fault.KindOf(err) != fault.None {
		return err
	} else if err != nil {
		return uploadFault(err)
	}
	spec := jobs.BatchSpec{Model: values.Get("model")}
	if spec.Instances, err = instanceCount(values); err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(draft.Start(r.Context(), values.Get("name"), spec))
}

func receiveBatch(w http.ResponseWriter, r *http.Request, draft *jobs.BatchDraft, values url.Values) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return fault.Malformed.Errorf("send photos as a multipart form: %w", err)
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { // a form that is cut off gives a wrapped one
			return nil
		}
		if err != nil {
			return err
		}
		if err := receiveBatchPart(w, part, draft, values); err != nil {
			return err
		}
	}
}

func receiveBatchPart(w http.ResponseWriter, part *multipart.Part, draft *jobs.BatchDraft, values url.Values) error {
	switch field := part.FormName(); field {
	case "photo", "zip":
		_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // FileName would drop the folders
		name := cmp.Or(params["filename"], field)
		return draft.Add(name, field == "zip" || strings.EqualFold(path.Ext(name), zipSuffix), part)
	case "name", "model", "instances":
		text, err := io.ReadAll(http.MaxBytesReader(w, part, maxField))
		values.Set(field, string(text))
		return err
	default:
		return fault.Malformed.Errorf("this call takes no form field %q: use photo, zip, name, model or instances", field)
	}
}

func rowQuery(r *http.Request) (q jobs.RowQuery, err error) {
	query := r.URL.Query()
	q = jobs.RowQuery{Sort: query.Get("sort"), FailedOnly: query.Get("failed") == "true"}
	if q.Offset, err = wholeNumber(r, "offset", 0); err != nil {
		return q, err
	}
	if q.Limit, err = wholeNumber(r, "limit", rowsPerPage); err == nil && (q.Limit < 1 || q.Limit > maxRows) {
		err = fault.Malformed.Errorf("limit is %d; it must be from 1 to %d", q.Limit, maxRows)
	}
	return q, err
}

func (p *Photos) listBatchPhotos(w http.ResponseWriter, r *http.Request, b jobs.Batch) error {
	q, err := rowQuery(r)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK)(p.studio.jobs.BatchTable(r.Context(), b, q))
}

func (p *Photos) batchPage(w http.ResponseWriter, r *http.Request, b jobs.Batch) (err error) {
	view := templates.BatchView{Batch: b, Counts: r.URL.Query().Get("show") == "counts"}
	if view.Query, err = rowQuery(r); err != nil {
		return err
	}
	if view.Table, err = p.studio.jobs.BatchTable(r.Context(), b, view.Query); err != nil {
		return err
	}
	return writePage(w, r, templates.Batch(view))
}

func (p *Photos) batchesPage(w http.ResponseWriter, r *http.Request) error {
	batches, listErr := p.studio.jobs.Batches(r.Context())
	models, err := p.studio.jobs.Models(r.Context())
	if err := cmp.Or(listErr, err); err != nil {
		return err
	}
	return writePage(w, r, templates.Batches(batches, models))
}

// batchFile streams an export of the photos that are done.
func (p *Photos) batchFile(w http.ResponseWriter, r *http.Request, b jobs.Batch) error {
	name, results := chi.URLParam(r, "file"), p.studio.jobs.BatchResults(r.Context(), b)
	var write func(io.Writer) error
	for _, table := range results.Tables(export.COCOFormat) {
		if table.Name == name {
			write = table.Write
		}
	}
	if format, isZip := strings.CutSuffix(name, zipSuffix); isZip {
		if err := export.Format(format).Check(b.Spec.Classes); err != nil {
			return err
		}
		write = func(w io.Writer) error { return results.Zip(w, export.Format(format)) }
	}
	if write == nil {
		return Refuse(http.StatusNotFound, "a batch has no file %q", name)
	}
	offerDownload(w, mediaTypes[path.Ext(name)], b.Name+"."+name)
	if err := write(w); err != nil {
		if r.Context().Err() == nil {
			failureOf(r, err) // logs it
		}
		panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
	}
	return nil
}
