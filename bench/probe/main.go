// Command probe measures the parts of streetcut that no command runs alone, for bench/compare.py.
// It prints one JSON object.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"streetcut/data/cache"
	"streetcut/data/dataset"
	"streetcut/data/home"
	"streetcut/data/photo"
	"streetcut/pipeline"
	"streetcut/pipeline/backbone"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/train"
)

type report map[string]float64

func main() {
	var commands struct {
		Kernels   string           `env:"STREETCUT_KERNELS"`
		Peak      peakCommand      `cmd:"" help:"The rate of the fastest product in the first-level cache, on all cores."`
		Backbone  backboneCommand  `cmd:"" help:"The time of the backbone."`
		SAM       samCommand       `cmd:"" name:"sam" help:"The time of Segment Anything's encoder."`
		Step      stepCommand      `cmd:"" help:"The time of a training step."`
		Agreement agreementCommand `cmd:"" help:"The share of pixels whose class does not depend on the precision."`
	}
	parsed, r := kong.Parse(&commands), report{}
	if commands.Kernels != "" {
		parsed.FatalIfErrorf(simd.Use(commands.Kernels))
	}
	parsed.FatalIfErrorf(parsed.Run(r))
	parsed.FatalIfErrorf(json.NewEncoder(os.Stdout).Encode(r))
}

func load(tuning *backbone.Tuning, precision simd.Format) (*backbone.Backbone, error) {
	return (&home.Home{BackboneFile: os.Getenv("STREETCUT_BACKBONE"), Precision: precision}).Backbone(context.Background(), tuning, nil)
}

func median(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }

type peakCommand struct{}

func (peakCommand) Run(r report) error {
	r["flops"] = simd.Peak(simd.Quantised())
	return nil
}

type backboneCommand struct {
	Precision string `arg:"" enum:"auto,float32"`
	Photo     string `arg:""`
	Width     int    `arg:""`
	Height    int    `arg:""`
}

func (c backboneCommand) Run(r report) error {
	network, err := load(nil, map[string]simd.Format{"auto": simd.Quantised()}[c.Precision])
	if err != nil {
		return err
	}
	picture, err := photo.Read(c.Photo)
	if err != nil {
		return err
	}
	picture = resample.Photo(picture, c.Width, c.Height)
	rows, cols, times := c.Height/backbone.Patch, c.Width/backbone.Patch, make([]float64, 4)
	for i := range times {
		start := time.Now()
		features, err := network.Features(context.Background(), picture, rows, cols)
		if err != nil {
			return err
		}
		features.Release()
		times[i] = time.Since(start).Seconds()
	}
	blocks, width := float64(network.Depth), float64(network.Width)
	tokens := float64(rows*cols + 1)
	r["seconds"], r["operations"] = median(times[1:]), blocks*(24*tokens*width*width+4*tokens*tokens*width)
	return nil
}

type samCommand struct {
	Photo string `arg:""`
}

func (c samCommand) Run(r report) error {
	network, networkErr := (&home.Home{SAMFile: os.Getenv("STREETCUT_SAM"), Precision: simd.Quantised()}).SAM(context.Background(), nil)
	picture, err := photo.Read(c.Photo)
	if err := cmp.Or(networkErr, err); err != nil {
		return err
	}
	times := make([]float64, 4)
	for i := range times {
		start := time.Now()
		if err := network.Open(picture).Prepare(context.Background()); err != nil {
			return err
		}
		times[i] = time.Since(start).Seconds()
	}
	r["seconds"] = median(times[1:])
	return nil
}

type stepCommand struct {
	Optimiser nn.Method `arg:""`
	Cache     string    `arg:""`
}

func (c stepCommand) Run(r report) error {
	set, err := dataset.Open("synthetic")
	if err != nil {
		return err
	}
	m, err := model.New(model.Default, scene.Cityscapes(), backbone.Small, 0)
	if err != nil {
		return err
	}
	problem := train.Problem{Train: []train.Source{{Examples: set.Examples(set.Train, m.Classes)}}, Cache: cache.New(c.Cache, 1<<30)}
	if problem.Backbone, err = load(nil, simd.Quantised()); err != nil {
		return err
	}
	state, err := train.NewState(train.Settings{Steps: 60, Views: 4, Optimiser: c.Optimiser}, m)
	if err != nil {
		return err
	}
	var times []float64
	_, err = train.Run(context.Background(), problem, state, func(event train.Event) error {
		if p, ok := event.(train.Progress); ok {
			times = append(times, 1/p.StepsPerSecond)
			r["seconds"] = median(times)
		}
		return nil
	})
	return err
}

type agreementCommand struct {
	Photos []string `arg:""`
}

func (c agreementCommand) Run(r report) error {
	m, err := model.Street()
	if err != nil {
		return err
	}
	var labels [2][]uint8
	for i, precision := range []simd.Format{simd.Float32, simd.Quantised()} {
		s := pipeline.Segmenter{Model: m}
		if s.Backbone, err = load(m.Tuning, precision); err != nil {
			return err
		}
		for _, path := range c.Photos {
			picture, err := photo.Read(path)
			if err != nil {
				return err
			}
			result, err := s.Segment(context.Background(), picture, 0)
			if err != nil {
				return err
			}
			labels[i] = append(labels[i], result.Labels.Pix...)
		}
	}
	same := 0
	for i, label := range labels[0] {
		if label == labels[1][i] {
			same++
		}
	}
	r["same"] = float64(same) / float64(len(labels[0]))
	return nil
}
