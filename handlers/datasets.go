package handlers

import (
	"context"
	"image"
	"mime/multipart"
	"net/http"

	"streetcut/data/dataset"
	"streetcut/jobs"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
	"streetcut/templates"
)

// streamedFile returns the file in a form's field without storing it, and limits the body.
func streamedFile(w http.ResponseWriter, r *http.Request, field string, limit int64) (*multipart.Part, error) {
	if err := allowBody(w, r, limit); err != nil {
		return nil, err
	}
	form, err := r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = form.NextPart(); err == nil && part.FormName() == field {
			return part, nil
		}
	}
	return nil, fault.Malformed.Errorf("send a file in the form field %q", field)
}

func (s *Studio) uploadDataset(w http.ResponseWriter, r *http.Request) error {
	zip, err := streamedFile(w, r, "zip", dataset.MaxZipBytes)
	if err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.jobs.AddZip(r.Context(), zip.FileName(), zip))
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

func (s *Studio) datasetsPage(w http.ResponseWriter, r *http.Request) error {
	sets, err := s.jobs.Datasets(r.Context())
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Datasets(sets))
}

func (s *Studio) datasetPage(w http.ResponseWriter, r *http.Request) error {
	d, report, err := s.loadReport(r)
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Dataset(d, report))
}

// CorrectionSets returns the names of the data sets that AddCorrection has made, newest first.
func (s *Studio) CorrectionSets(ctx context.Context) (names []string, err error) {
	sets, err := s.jobs.CorrectionSets(ctx)
	for _, d := range sets {
		names = append(names, d.Name)
	}
	return names, withStatus(err)
}

// AddCorrection is jobs.Queue.AddCorrection. It returns the id of the data set, whose page is /datasets/ID.
func (s *Studio) AddCorrection(ctx context.Context, setName, photoName string, photo *image.RGBA, labels *scene.Segmentation) (string, error) {
	set, err := s.jobs.AddCorrection(ctx, setName, photoName, photo, labels)
	return set.ID, withStatus(err)
}
