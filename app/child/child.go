// Package child is the process behind the Python package. It reads requests and writes answers as lines of JSON,
// one at a time, and the arrays that they name lie in a file that both processes map. Only the package of the
// same release speaks this protocol.
package child

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/edsrzf/mmap-go"

	"streetcut/app/engine"
	"streetcut/data/hub"
	"streetcut/pipeline/fault"
)

// Server answers one client.
type Server struct {
	Engine   *engine.Engine
	Memory   *os.File
	Progress func(hub.Weights) hub.Progress

	mapped map[int64]mmap.MMap // by offset
	latest prepared
	model  loaded
	held   [][]byte // arrays that the client has yet to fetch
}

// block is the start of a part of the shared file. A part keeps its offset and its capacity.
type block struct {
	Offset   int64 `json:"offset"`
	Capacity int   `json:"capacity"`
	Size     int   `json:"size"`
}

// bytes returns a block's content, or nil for none. A part stays mapped, so its pages fault only once.
func (s *Server) bytes(b *block) []byte {
	if b == nil {
		return nil
	}
	if s.mapped[b.Offset] == nil {
		memory, err := mmap.MapRegion(s.Memory, b.Capacity, mmap.RDWR, 0, b.Offset)
		if err != nil {
			panic(err)
		}
		s.mapped[b.Offset] = memory
	}
	return s.mapped[b.Offset][:b.Size]
}

// request has one of its fields.
type request struct {
	Infer   *inference    `json:"infer"`
	Refine  *refinement   `json:"refine"`
	Segment *segmentation `json:"segment"`
	Fetch   []*block      `json:"fetch"` // for the arrays of the last answer
}

type answer struct {
	Result any    `json:"result"`
	Arrays []int  `json:"arrays,omitempty"` // the sizes of .npy files to fetch
	Error  string `json:"error,omitempty"`
	Kind   string `json:"kind,omitempty"` // of the error
}

// Serve returns when the requests end, even in the middle of one, as the client has then gone.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s.mapped = map[int64]mmap.MMap{}
	requests, ended := make(chan request), make(chan error, 2)
	go func() {
		for decoder := json.NewDecoder(in); ; {
			var r request
			if err := decoder.Decode(&r); err != nil {
				ended <- err
				return
			}
			requests <- r
		}
	}()
	go func() {
		for encoder := json.NewEncoder(out); ; {
			if err := encoder.Encode(s.answer(ctx, <-requests)); err != nil {
				ended <- err
				return
			}
		}
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-ended:
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
}

func (s *Server) answer(ctx context.Context, r request) (a answer) {
	held := s.held
	s.held = nil
	err := fault.Guard(func() (err error) {
		switch {
		case r.Infer != nil:
			a.Result, err = s.infer(ctx, r.Infer)
		case r.Refine != nil:
			a.Result, err = s.refine(ctx, r.Refine)
		case r.Segment != nil:
			a.Result, err = s.segment(ctx, r.Segment)
		}
		for i, b := range r.Fetch {
			copy(s.bytes(b), held[i])
		}
		return err
	})
	if err != nil {
		return answer{Error: err.Error(), Kind: kindOf(err)}
	}
	for _, array := range s.held {
		a.Arrays = append(a.Arrays, len(array))
	}
	return a
}

func kindOf(err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "missing"
	case fault.IsInput(err):
		return "input"
	}
	return "other"
}
