package handlers

import (
	"cmp"
	"context"
	"net/http"

	"streetcut/pipeline"
	"streetcut/pipeline/model"
)

// download is how far the backbone has come, in bytes. Both are 0 unless it is being downloaded.
type download struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

func (p *Photos) onBackbone(ctx context.Context, m *model.Model) (Analyser, error) {
	defer p.download.Store(nil)
	b, err := p.home.Backbone(ctx, func(done, total int64) { p.download.Store(&download{done, total}) })
	if err != nil {
		return nil, refusal{err, http.StatusBadGateway}
	}
	return pipeline.Segmenter{Backbone: b, Model: m}.Analyse, nil
}

func (p *Photos) downloadProgress(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, cmp.Or(p.download.Load(), &download{}))
}
