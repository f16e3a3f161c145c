// Package refine runs the dense CRF within the budget, on settings given as text, and reports on it.
package refine

import (
	"cmp"
	"image"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"streetcut/data/unary"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
)

// Options are the CRF's flags, which are also the API's parameters. An empty one takes its default.
type Options struct {
	Solver        string   `placeholder:"NAME" help:"nonconvex (the default), convex, convex-loose, meanfield or none."`
	Start         string   `placeholder:"unary|convex" help:"Start at the least unaries (the default) or at the convex solution."`
	Iterations    string   `placeholder:"N" help:"At most this many (30; 5 for meanfield)."`
	Direction     string   `placeholder:"vertex|projection" help:"Plain Frank-Wolfe, or the projection (the default where the QP is convex)."`
	Step          string   `placeholder:"RULE" help:"exact (the default), diminishing for 2/(k+2), or a number up to 1."`
	Tolerance     string   `placeholder:"X" help:"Stop at this relative gap (1e-4)."`
	Bilateral     string   `placeholder:"w,σxy,σrgb" help:"The bilateral kernel (5,13,13 at 1216×368, and σxy grows with the photo). Weight 0 turns it off."`
	Spatial       string   `placeholder:"w,σxy" help:"The spatial kernel (2,2, likewise). Weight 0 turns it off."`
	Normalisation string   `placeholder:"symmetric|none" help:"symmetric (the default, as in pydensecrf) or none (as in the practical)."`
	Kernel        []string `sep:"none" placeholder:"w=W,AXIS=σ,…" help:"A kernel on any of x, y, z, r, g, b and the features f0, f1, …, or on xy, xyz, rgb and f for several. It may be repeated, and replaces the default kernels."`

	UnaryKind  string `placeholder:"KIND" help:"What an array holds: probabilities (the default), logits or energies."`
	Layout     string `placeholder:"hwl|lhw" help:"The array's axes, where the photo's size cannot tell them apart."`
	Confidence string `placeholder:"P" help:"How likely all a rough mask's labels are to be right. Without it, a mask is doubted only near its edges."`
	Unknown    string `placeholder:"VALUE" help:"A rough mask's value for no label: a number or #rrggbb."`
	Labels     string `placeholder:"N" help:"How many labels there are, if a rough mask does not have them all."`
	Stretch    bool   `help:"Resize unaries of any size and aspect to the photo's."`
}

// SolverOptions are the names of those that do not say how to read the unaries.
var SolverOptions = []string{"solver", "start", "iterations", "direction", "step", "tolerance", "bilateral", "spatial", "normalisation"}

// FromValues reads the options from a query or a form, under the names of the flags.
func FromValues(v url.Values) Options {
	return Options{
		Solver: v.Get("solver"), Start: v.Get("start"), Iterations: v.Get("iterations"), Direction: v.Get("direction"),
		Step: v.Get("step"), Tolerance: v.Get("tolerance"), Bilateral: v.Get("bilateral"), Spatial: v.Get("spatial"),
		Normalisation: v.Get("normalisation"), UnaryKind: v.Get("unary-kind"), Layout: v.Get("layout"),
		Confidence: v.Get("confidence"), Unknown: v.Get("unknown"), Kernel: v["kernel"], Labels: v.Get("labels"),
		Stretch: slices.Contains([]string{"true", "1", "on"}, strings.ToLower(v.Get("stretch"))),
	}
}

// Settings are options that have been checked.
type Settings struct {
	Method   crf.Method
	Kernels  filter.Kernels
	Unary    unary.Options
	NoSolver bool    // each pixel takes its least unary
	Weaken   float64 // the strength of rough.Weaken; 0 leaves the unaries as they are

	Further []Kernel // those of --kernel

	options Options
}

// Sized returns the settings with the gentle kernels of a photo, where the options have left any out.
func (s Settings) Sized(photo image.Point) Settings {
	parsed, _ := s.options.Parse(filter.Gentle(photo)) // they have been checked
	s.Kernels = parsed.Kernels
	return s
}

// Parse checks the options. The kernels that they leave out are those of defaults.
func (o Options) Parse(defaults filter.Kernels) (Settings, error) {
	s := Settings{
		Method:  crf.Method{Solver: crf.Solver(o.Solver), Start: crf.Start(o.Start), Direction: crf.Direction(o.Direction), Step: crf.Step(o.Step)},
		Kernels: defaults,
		Unary:   unary.Options{Kind: unary.Kind(o.UnaryKind), Layout: unary.Layout(o.Layout), Unknown: o.Unknown, Graded: true, Stretch: o.Stretch},
		options: o,
	}
	if o.Solver == "none" {
		s.NoSolver, s.Method.Solver = true, ""
	}
	k := &s.Kernels
	for _, text := range o.Kernel {
		kernel, err := parseKernel(text)
		if err != nil {
			return s, err
		}
		s.Further, k.Bilateral.Weight, k.Spatial.Weight = append(s.Further, kernel), 0, 0
	}
	k.Normalisation = cmp.Or(filter.Normalisation(o.Normalisation), k.Normalisation)
	if o.Tolerance != "" {
		s.Method.Tolerance = new(float64)
	}
	err := cmp.Or(
		numbers("bilateral", "w,σxy,σrgb", o.Bilateral, &k.Bilateral.Weight, &k.Bilateral.XY, &k.Bilateral.RGB),
		numbers("spatial", "w,σxy", o.Spatial, &k.Spatial.Weight, &k.Spatial.XY),
		numbers("tolerance", "a number", o.Tolerance, s.Method.Tolerance),
		numbers("confidence", "a number", o.Confidence, &s.Unary.Confidence),
	)
	if err != nil {
		return s, err
	}
	if p := s.Unary.Confidence; o.Confidence != "" && !(p > 0 && p <= 1) {
		return s, fault.Malformed.Errorf("the confidence is %q; it must be above 0 and up to 1", o.Confidence)
	}
	if s.Unary.Labels, _ = strconv.Atoi(o.Labels); o.Labels != "" && s.Unary.Labels == 0 {
		return s, fault.Malformed.Errorf("the labels are %q; they must be a number from 2 to %d", o.Labels, scene.MaxClasses)
	}
	s.Method.Iterations, _ = strconv.Atoi(o.Iterations)
	if o.Iterations != "" && s.Method.Iterations < 1 {
		return s, fault.Malformed.Errorf("the iterations are %q; they must be from 1 to %d", o.Iterations, crf.MaxIterations)
	}
	if err := cmp.Or(s.Method.Check(), k.Check()); err != nil {
		return s, fault.Malformed.Errorf("%w", err)
	}
	return s, nil
}

// KeepMarginals has the solve return its last iterate.
func (s *Settings) KeepMarginals() error {
	if s.NoSolver {
		return fault.Malformed.Errorf("without a solver there are no marginals")
	}
	s.Method.Marginals = true
	return nil
}

// numbers reads a list with commas, if there is one. A lone 0 will do for a kernel that is off.
func numbers(name, form, text string, into ...*float64) (err error) {
	if text == "" {
		return nil
	}
	fields := strings.Split(text, ",")
	for i := 0; i < min(len(fields), len(into)) && err == nil; i++ {
		*into[i], err = strconv.ParseFloat(strings.TrimSpace(fields[i]), 64)
	}
	if err != nil || len(fields) != len(into) && text != "0" {
		return fault.Malformed.Errorf("the %s setting is %q; it must be %s", name, text, form)
	}
	return nil
}
