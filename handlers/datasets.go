package handlers

import (
	"errors"
	"io"
	"net/http"

	"streetcut/data/dataset"
	"streetcut/data/fault"
	"streetcut/jobs"
)

func (s *Studio) uploadDataset(w http.ResponseWriter, r *http.Request) error {
	if err := allowBody(w, r, dataset.MaxZipBytes); err != nil {
		return err
	}
	form, err := r.MultipartReader()
	for err == nil {
		part, err := form.NextPart()
		if err != nil {
			break
		}
		if part.FormName() == "zip" {
			t, err := s.jobs.AddZip(r.Context(), part.FileName(), part)
			if errors.Is(err, io.ErrUnexpectedEOF) {
				err = fault.Malformed.Errorf("the upload was cut off")
			}
			return reply(w, http.StatusCreated)(t, err)
		}
	}
	return fault.Malformed.Errorf(`send the data set as a file in the form field "zip"`)
}

func (s *Studio) fetchKITTI(w http.ResponseWriter, r *http.Request) error {
	var body struct{ AcceptLicence bool }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	if !body.AcceptLicence {
		return fault.Malformed.Errorf(`KITTI's licence is CC BY-NC-SA 3.0; send {"acceptLicence": true} to accept it`)
	}
	return reply(w, http.StatusCreated)(s.jobs.AddKITTI(r.Context()))
}

func (s *Studio) loadReport(r *http.Request) (d jobs.Dataset, report *dataset.Report, err error) {
	if d, err = s.jobs.Dataset(r.Context(), pathID(r)); err == nil {
		report, err = s.jobs.Report(d)
	}
	return d, report, err
}

func (s *Studio) report(w http.ResponseWriter, r *http.Request) error {
	_, report, err := s.loadReport(r)
	if err == nil && report == nil {
		return jobs.Conflict("the import has not finished")
	}
	return reply(w, http.StatusOK)(report, err)
}
