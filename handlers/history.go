package handlers

import (
	"errors"
	"fmt"
	"net/http"

	"streetcut/data/store"
	"streetcut/templates"
)

const photosPerPage = 48

// history returns n photos, newest first, after skipping some, and how many there are in all.
func (p *Photos) history(skip, n int) (photos []templates.PhotoCard, total int, err error) {
	ids, err := p.album.IDs()
	photos = []templates.PhotoCard{}
	for _, id := range ids[min(skip, len(ids)):min(skip+n, len(ids))] {
		e, err := p.album.Entry(id)
		card := templates.PhotoCard{
			ID: id, Name: e.Name, Created: e.Created, Width: e.Width, Height: e.Height,
			Own: e.Unary != nil, Instances: e.Step().Instances, Corrected: e.Step().Corrected,
		}
		if err != nil { // it is listed all the same, so that it can be deleted
			card.Name, card.Error = id, err.Error()
		}
		if !errors.Is(err, store.ErrNotFound) {
			photos = append(photos, card)
		}
	}
	return photos, len(ids), err
}

func (p *Photos) pageOfHistory(r *http.Request) (h templates.PhotoHistory, err error) {
	if h.Page, err = wholeNumber(r, "page", 1); err != nil {
		return h, err
	}
	h.Page = max(h.Page, 1)
	h.Photos, h.Total, err = p.history((h.Page-1)*photosPerPage, photosPerPage)
	h.Pages = (h.Total + photosPerPage - 1) / photosPerPage
	return h, err
}

func (p *Photos) historyPage(w http.ResponseWriter, r *http.Request) error {
	h, err := p.pageOfHistory(r)
	if err != nil {
		return err
	}
	if h.Page > max(h.Pages, 1) { // its last photos were deleted
		http.Redirect(w, r, templates.HistoryURL(h.Pages), http.StatusSeeOther)
		return nil
	}
	sets, err := p.studio.CorrectionSets(r.Context())
	if err != nil {
		return err
	}
	return writePage(w, r, templates.History(h, sets))
}

func (p *Photos) listPhotos(w http.ResponseWriter, r *http.Request) error {
	return reply(w, http.StatusOK)(p.pageOfHistory(r))
}

func (p *Photos) deletePhoto(w http.ResponseWriter, r *http.Request) error {
	id := pathID(r)
	if err := p.handBack(r.Context(), id); err != nil {
		return fmt.Errorf("the photo was not deleted, as its batch could not take its corrections: %w", err)
	}
	return noContent(w, p.discard(id))
}

// discard deletes a photo, and what the caches have of it.
func (p *Photos) discard(id string) error {
	for _, m := range []*memo{p.scores, p.filters, p.fullSize} {
		defer m.forget(id)
	}
	return p.album.Delete(id)
}
