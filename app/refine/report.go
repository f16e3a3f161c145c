package refine

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"streetcut/pipeline/crf"
)

// Report is what a solve says of itself.
type Report struct {
	Energy float64  `json:"energy"` // of the rounded labelling
	Bound  *float64 `json:"bound"`  // no labelling has a lower energy
	// Within is the fraction by which the energy is proven to be at most above the best.
	Within     *float64 `json:"within"`
	Iterations int      `json:"iterations"`
	Seconds    float64  `json:"seconds"`
}

// newReport works out the energy of a result, at about the cost of one iteration.
func newReport(p crf.Problem, r *crf.Result) Report {
	report := Report{Energy: p.Energy(r.Labels), Bound: r.Bound, Iterations: r.Iterations, Seconds: r.Seconds}
	if within, proven := r.Within(report.Energy); proven {
		report.Within = &within
	}
	return report
}

func (r Report) String() string {
	text := fmt.Sprintf("energy %.1f after %s in %.2f s", r.Energy, english.Plural(r.Iterations, "iteration", ""), r.Seconds)
	if r.Within != nil && *r.Within < 0.5 { // a looser proof tells nobody anything
		text += fmt.Sprintf(", proven within %.2f%% of the best possible labelling", 100**r.Within)
	}
	return text
}

// Trace writes a CSV row for each iterate, with the energy of its rounding.
func Trace(w io.Writer) Watch { return func(p crf.Problem) crf.Observer { return trace(w, p) } }

func trace(w io.Writer, p crf.Problem) crf.Observer {
	out := csv.NewWriter(w)
	_ = out.Write([]string{"iteration", "solver", "objective", "gap", "step", "seconds", "bound", "energy"}) // the first row reports it
	text := func(x float64) string { return strconv.FormatFloat(x, 'g', 10, 64) }
	return func(it crf.Iteration) error {
		bound := ""
		if it.Bound != nil {
			bound = text(*it.Bound)
		}
		return out.WriteAll([][]string{{
			strconv.Itoa(it.Iteration), string(it.Solver), text(it.Objective), text(it.Gap), text(it.Step), text(it.Seconds),
			bound, text(p.Energy(it.Round().Labels)),
		}})
	}
}
