package handlers

import (
	"context"
	"math/bits"
	"net/http"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"streetcut/app/photos"
	"streetcut/data/rle"
	"streetcut/pipeline"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// solveSocket sends a message for each iteration, and then the outcome.
func (s server) solveSocket(w http.ResponseWriter, r *http.Request) error {
	return serveSocket(w, r, func(ctx context.Context, client socket) error {
		// There is room for every message, so a slow client never slows the solve.
		f := &solveFeed{messages: make(chan any, crf.MaxIterations+1<<10)}
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error {
			for message := range f.messages {
				if err := f.send(client, message); err != nil {
					return err
				}
			}
			return nil
		})
		err := func() error {
			defer close(f.messages)
			return s.feedSolve(ctx, r, f)
		}()
		if err := group.Wait(); err != nil {
			return context.Canceled // the client has gone
		}
		return err
	})
}

func (s server) feedSolve(ctx context.Context, r *http.Request, f *solveFeed) error {
	p, err := s.Photos.Get(ctx, pathID(r))
	if err != nil {
		return err
	}
	query := r.URL.Query()
	q, err := parseSolve(query, s.Photos.Kernels(ctx, p))
	if err != nil {
		return err
	}
	if f.preview = query.Get("preview"); !slices.Contains([]string{"", "labels", "certainty"}, f.preview) {
		return fault.Malformed.Errorf("the preview is %q; it must be labels or certainty", f.preview)
	}
	solved, err := s.Photos.Solve(ctx, p, q.Settings, func(problem crf.Problem) crf.Observer {
		if query.Get("rounded") == "true" {
			f.energy, f.floor = problem.Energy, new(problem.Floor())
		}
		return f.observe
	})
	if err != nil {
		return err
	}
	if q.NoSolver {
		f.unsent = &crf.Rounding{Labels: solved.Labels}
	}
	if f.unsent != nil && f.preview != "" {
		f.sendPreview(solved.Iterations)
	}
	outcome, err := s.Photos.Outcome(p, solved)
	if err == nil {
		f.messages <- struct {
			Done  bool     `json:"done"`
			Floor *float64 `json:"floor,omitempty"`
			photos.Outcome
		}{true, f.floor, outcome}
	}
	return err
}

// solveFeed turns a solve into messages: values for JSON, and frames.
type solveFeed struct {
	messages chan any
	waiting  atomic.Int64 // bytes of frames

	preview string                       // the planes that frames have, if there are any
	energy  func(scene.LabelMap) float64 // set if each rounding's energy is wanted
	floor   *float64                     // and then the sum of the least unaries
	unsent  *crf.Rounding                // the latest, if it has had no frame
}

// maxWaiting is the bytes of frames behind which a client gets no more but the last.
const maxWaiting = 8 << 20

func (f *solveFeed) observe(it crf.Iteration) error {
	message := struct {
		crf.Iteration
		Energy *float64 `json:"energy,omitempty"`
		Floor  *float64 `json:"floor,omitempty"`
	}{Iteration: it, Floor: f.floor}
	message.Round = nil
	if f.preview != "" || f.energy != nil {
		f.unsent = new(it.Round())
	}
	if f.energy != nil {
		message.Energy = new(f.energy(f.unsent.Labels))
	}
	f.messages <- message
	// The first 64 iterations have a frame each. From there, every doubling has 32.
	every := 1 << max(bits.Len(uint(it.Iteration))-6, 0)
	if f.preview != "" && it.Iteration%every == 0 && f.waiting.Load() < maxWaiting {
		f.sendPreview(it.Iteration)
	}
	return nil
}

func (f *solveFeed) sendPreview(iteration int) {
	labels, certainty := f.unsent.Labels, f.unsent.Certainty
	w, h := pipeline.Fit(labels.W, labels.H, pipeline.WorkingPixels)
	data := frame(rle.AppendPlane(newFrame(iteration, w, h), labels.Resize(w, h).Pix))
	if f.preview == "certainty" && certainty.Pix != nil {
		coarse := slices.Clone(certainty.Resize(w, h).Pix)
		for i := range coarse {
			coarse[i] |= 15 // 16 levels make longer runs
		}
		data = rle.AppendPlane(data, coarse)
	}
	f.waiting.Add(int64(len(data)))
	f.messages <- data
	f.unsent = nil
}

func (f *solveFeed) send(s socket, message any) error {
	if data, ok := message.(frame); ok {
		defer f.waiting.Add(-int64(len(data)))
		return s.sendBinary(data)
	}
	return s.sendJSON(message)
}
