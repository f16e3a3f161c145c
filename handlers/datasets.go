package handlers

import (
	"net/http"

	"streetcut/app/datasets"
	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/templates"
)

func (s server) uploadDataset(w http.ResponseWriter, r *http.Request) error {
	return addFile(w, r, "zip", dataset.MaxZipBytes, s.Datasets.AddZip)
}

func (s server) fetchKITTI(w http.ResponseWriter, r *http.Request) error {
	var body struct{ AcceptLicence bool }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	if !body.AcceptLicence {
		return fault.Malformed.Errorf(`KITTI's licence is CC BY-NC-SA 3.0; send {"acceptLicence": true} to accept it`)
	}
	return reply(w, http.StatusCreated)(s.Datasets.AddKITTI(r.Context()))
}

func (s server) report(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	if d.State != store.Done && !d.Spec.Labelling {
		return fault.Conflict.Errorf("the import has not finished")
	}
	return reply(w, http.StatusOK)(s.Datasets.Report(r.Context(), d))
}

func (s server) makeMasks(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	return reply(w, http.StatusCreated)(s.Datasets.MakeMasks(r.Context(), d))
}

func (s server) datasetsPage(w http.ResponseWriter, r *http.Request) error {
	sets, err := s.Datasets.List(r.Context())
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Datasets(sets))
}

func (s server) datasetPage(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	if d.Spec.Labelling {
		return s.labellingSetPage(w, r, d)
	}
	report, err := s.Datasets.Report(r.Context(), d)
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Dataset(d, report))
}
