package handlers

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"streetcut/app/batches"
	"streetcut/data/export"
	"streetcut/pipeline/fault"
)

func (s server) batchMap(w http.ResponseWriter, r *http.Request, b batches.Batch) error {
	filter, err := b.Spec.Filter(r.URL.Query())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.Batches.Map(r.Context(), b, filter))
}

func (s server) batchHexagons(w http.ResponseWriter, r *http.Request, b batches.Batch) error {
	query := r.URL.Query()
	metres, err := strconv.ParseFloat(cmp.Or(query.Get("width"), strconv.Itoa(batches.DefaultHexagons)), 64)
	if err != nil {
		return fault.Malformed.Errorf("width is %.40q; it must be a number of metres", query.Get("width"))
	}
	filter, err := b.Spec.Filter(query)
	if err != nil {
		return err
	}
	write, err := s.Batches.Hexagons(r.Context(), b, filter, metres, query.Get("only-figure") != "true")
	if err != nil {
		return err
	}
	return stream(w, r, b.Name+"."+export.HexagonsName, write)
}

// allowImages lets the page that is being answered show pictures from one more server.
func allowImages(w http.ResponseWriter, origin string) {
	const policy, images = "Content-Security-Policy", "img-src "
	if origin != "" {
		w.Header().Set(policy, strings.Replace(w.Header().Get(policy), images, images+origin+" ", 1))
	}
}
