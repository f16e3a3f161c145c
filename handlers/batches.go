package handlers

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"streetcut/app/batches"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/templates"
)

// How many of a batch's photos one answer lists.
const (
	rowsPerPage = 50
	maxRows     = 1000
)

func (s server) startBatch(w http.ResponseWriter, r *http.Request) error {
	draft, values := s.Batches.Begin(), r.URL.Query()
	defer draft.Discard()
	formErr := receivePhotos(w, r, draft, values, "name", "model", "instances", "precise", "min-score", "projection", "metadata", "every", "time-offset")
	options, err := segmentOptions(values)
	if err := cmp.Or(formErr, err); err != nil {
		return err
	}
	spec := batches.Spec{Model: values.Get("model"), Options: options, Survey: batches.Survey{Every: values.Get("every"), TimeOffset: values.Get("time-offset")}}
	return reply(w, http.StatusCreated)(s.Batches.Start(r.Context(), draft, values.Get("name"), spec))
}

func rowQuery(r *http.Request, b batches.Batch) (q batches.Query, err error) {
	query := r.URL.Query()
	q = batches.Query{Sort: query.Get("sort"), FailedOnly: query.Get("failed") == "true"}
	if q.Filter, err = b.Spec.Filter(query); err != nil {
		return q, err
	}
	if q.Offset, err = wholeNumber(r, "offset", 0); err != nil {
		return q, err
	}
	if q.Limit, err = wholeNumber(r, "limit", rowsPerPage); err == nil && (q.Limit < 1 || q.Limit > maxRows) {
		err = fault.Malformed.Errorf("limit is %d; it must be from 1 to %d", q.Limit, maxRows)
	}
	return q, err
}

func (s server) listBatchPhotos(w http.ResponseWriter, r *http.Request, b batches.Batch) error {
	q, err := rowQuery(r, b)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.Batches.Table(r.Context(), b, q))
}

func (s server) batchPage(w http.ResponseWriter, r *http.Request, b batches.Batch) (err error) {
	view := templates.BatchView{Batch: b, Model: s.Models.Name(r.Context(), b.Spec.Model), Counts: r.URL.Query().Get("show") == "counts"}
	if view.Query, err = rowQuery(r, b); err != nil {
		return err
	}
	if view.Table, err = s.Batches.Table(r.Context(), b, view.Query); err != nil {
		return err
	}
	view.Options, view.BaseMap = r.URL.Query(), s.Batches.BaseMap
	allowImages(w, view.BaseMap.Origin())
	return writePage(w, r, templates.Batch(view))
}

func (s server) batchesPage(w http.ResponseWriter, r *http.Request) error {
	list, listErr := s.Batches.List(r.Context())
	models, err := s.Models.List(r.Context())
	if err := cmp.Or(listErr, err); err != nil {
		return err
	}
	return writePage(w, r, templates.Batches(list, models))
}

func (s server) batchFile(w http.ResponseWriter, r *http.Request, b batches.Batch) error {
	name := chi.URLParam(r, "file")
	write, err := s.Batches.Export(r.Context(), b, name)
	if err != nil {
		return err
	}
	return stream(w, r, b.Name+"."+name, write)
}

// batchPhoto adapts a handler of the photo that the path names.
func (s server) batchPhoto(serve handlerOf[store.Photo]) http.HandlerFunc {
	return with(s.Batches.Get, func(w http.ResponseWriter, r *http.Request, b batches.Batch) error {
		number, _ := strconv.Atoi(chi.URLParam(r, "number")) // no photo has the number 0
		p, err := s.Batches.Photo(r.Context(), b, number)
		if err != nil {
			return err
		}
		return serve(w, r, p)
	})
}

// batchThumbnail may be kept by the browser, as the page asks with the result's revision.
func (s server) batchThumbnail(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	return show(w)(s.Photos.Overlay(r.Context(), p))
}

func (s server) openBatchPhoto(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	return reply(w, http.StatusOK)(reference{p.ID}, s.Batches.Open(r.Context(), p))
}
