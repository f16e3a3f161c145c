package handlers

import (
	"net/http"

	"streetcut/jobs"
	"streetcut/templates"
)

func (s *Studio) startEvaluation(w http.ResponseWriter, r *http.Request) error {
	var spec jobs.EvaluationSpec
	if err := readJSON(r, &spec); err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.jobs.StartEvaluation(r.Context(), spec))
}

func (s *Studio) loadFindings(r *http.Request) (e jobs.Evaluation, findings *jobs.Findings, err error) {
	if e, err = s.jobs.Evaluation(r.Context(), pathID(r)); err == nil {
		findings, err = s.jobs.Findings(e)
	}
	return e, findings, err
}

func (s *Studio) findings(w http.ResponseWriter, r *http.Request) error {
	_, findings, err := s.loadFindings(r)
	if err == nil && findings == nil {
		return jobs.Conflict("the evaluation has not finished")
	}
	return reply(w, http.StatusOK)(findings, err)
}

func (s *Studio) evaluationPage(w http.ResponseWriter, r *http.Request) error {
	first, err := wholeNumber(r, "first", 0)
	if err != nil {
		return err
	}
	e, findings, err := s.loadFindings(r)
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Evaluation(e, findings, first))
}
