package handlers

import (
	"cmp"
	"net/http"

	"streetcut/app/evaluations"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/templates"
)

func (s server) startEvaluation(w http.ResponseWriter, r *http.Request) error {
	var spec evaluations.Spec
	if err := readJSON(r, &spec); err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.Evaluations.Start(r.Context(), spec))
}

func (s server) findings(w http.ResponseWriter, _ *http.Request, e evaluations.Evaluation) error {
	if e.State != store.Done {
		return fault.Conflict.Errorf("the evaluation has not finished")
	}
	return reply(w, http.StatusOK)(s.Evaluations.Findings(e))
}

func (s server) evaluationPage(w http.ResponseWriter, r *http.Request, e evaluations.Evaluation) error {
	first, queryErr := wholeNumber(r, "first", 0)
	findings, err := s.Evaluations.Findings(e)
	if err := cmp.Or(queryErr, err); err != nil {
		return err
	}
	return writePage(w, r, templates.Evaluation(e, findings, first))
}
