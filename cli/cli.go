// Package cli is the command line. Results go to stdout, and progress and errors to stderr.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/data/home"
	"streetcut/data/hub"
	"streetcut/pipeline/simd"
)

const description = `Splits street photos into classes, cars and people.

Examples:
  streetcut
  streetcut segment street.jpg --out results
  streetcut crf street.jpg scores.npy --out labels.png`

type commands struct {
	options
	serverCommands

	Segment segmentCommand `cmd:"" help:"Find the classes and instances in photos and folders."`
	CRF     crfCommand     `cmd:"" name:"crf" help:"Sharpen your own class scores or rough masks with a dense CRF."`
	Mask    maskCommand    `cmd:"" help:"Outline the object at a point or in a box, with Segment Anything."`
	Label   labelCommand   `cmd:"" help:"Make a data set of masks from one of boxes."`
	Train   trainCommand   `cmd:"" help:"Train a model on labelled photos."`
	Tune    tuneCommand    `cmd:"" help:"Calibrate a model's scores and choose its CRF's settings, on photos that it was not trained on."`
	Eval    evalCommand    `cmd:"" help:"Score a model on labelled photos: IoU, Cityscapes AP, panoptic quality and counts."`
	Child   childCommand   `cmd:"" hidden:"" help:"Answer the Python package."`
	Version versionCommand `cmd:"" help:"Print the version and the vector kernels in use."`
}

// options are the flags of every command.
type options struct {
	Home      string  `env:"STREETCUT_HOME" placeholder:"DIR" type:"path" default:"${home}" help:"Folder of the store and the caches (${default})."`
	Backbone  string  `env:"STREETCUT_BACKBONE" placeholder:"FILE" help:"DINOv2-small's model.safetensors, in place of the download."`
	SAM       string  `name:"sam" env:"STREETCUT_SAM" placeholder:"FILE" help:"SAM ViT-B's model.safetensors, in place of the download."`
	Threads   int     `placeholder:"N" help:"Use at most this many cores."`
	Precision string  `env:"STREETCUT_PRECISION" enum:"auto,float32" default:"auto" help:"auto is the fastest that the processor has; float32 is the reference."`
	Kernels   string  `env:"STREETCUT_KERNELS" placeholder:"NAME" help:"Vector kernels to use; 'streetcut version' lists them."`
	MemoryGB  float64 `name:"memory-gb" env:"STREETCUT_MEMORY_GB" placeholder:"N" help:"Memory that work may take (two thirds of the machine's)."`
	CacheGB   float64 `name:"cache-gb" env:"STREETCUT_CACHE_GB" default:"20" placeholder:"N" help:"Disk space for cached features (${default})."`
}

// invocation is what a command runs with.
type invocation struct {
	ctx            context.Context
	engine         *engine.Engine
	stdout, stderr io.Writer
}

// Run runs a command line and returns its exit status.
func Run(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	err := run(ctx, args, stdout, stderr)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		_, _ = fmt.Fprintln(stderr, "streetcut: interrupted")
		return 130
	}
	_, _ = fmt.Fprintln(stderr, "streetcut:", err)
	return 1
}

// networkBytes is about the most that the weights of the backbone and of Segment Anything take. They lie
// outside the budget.
const networkBytes = 512 << 20

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var c commands
	parsed, err := kong.Must(&c, kong.Name("streetcut"), kong.Writers(stdout, stderr),
		kong.Description(description),
		kong.Vars{"home": filepath.Join("~", ".streetcut")}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	).Parse(args)
	if err != nil {
		return err
	}
	if c.Threads < 0 || !(c.MemoryGB >= 0 && c.MemoryGB < 1e9) || !(c.CacheGB > 0) {
		return errors.New("--threads, --memory-gb and --cache-gb must be above 0")
	}
	runtime.GOMAXPROCS(min(c.Threads, runtime.NumCPU()))
	debug.SetGCPercent(15) // the heap is mostly large arrays of numbers, which cost nothing to scan
	if c.Kernels != "" {
		if err := simd.Use(c.Kernels); err != nil {
			return err
		}
	}
	h := &home.Home{Dir: c.Home, BackboneFile: c.Backbone, SAMFile: c.SAM, CacheBytes: int64(c.CacheGB * 1e9)}
	if c.Precision == "auto" {
		h.Precision = simd.Quantised()
	}
	memory := cmp.Or(int64(c.MemoryGB*(1<<30)), budget.Default())
	debug.SetMemoryLimit(memory + networkBytes)
	return parsed.Run(&invocation{ctx, &engine.Engine{Home: h, Budget: budget.New(memory)}, stdout, stderr})
}

// note writes a line for the person at the terminal.
func (a *invocation) note(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stderr, format+"\n", args...)
}

// downloading returns what shows a network's download, if there is one.
func (a *invocation) downloading(w hub.Weights) hub.Progress {
	bar := a.progress("Downloading "+w.Title, inBytes)
	return func(done, total int64) {
		bar.show(done, total)
		if done == total {
			bar.close()
		}
	}
}
