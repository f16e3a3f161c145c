package refine

import (
	"bytes"
	"context"
	"image"
	"os"

	"streetcut/app/budget"
	"streetcut/data/npy"
	"streetcut/data/photo"
	"streetcut/data/unary"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
)

// File is an input, with what messages call it. The zero File is none.
type File struct {
	Path, Name string
	Data       []byte // in place of a path
}

func (f File) absent() bool { return f.Path == "" && f.Data == nil }

// read opens the file for a function, and names it in that one's errors.
func (f File) read(use func(npy.Source) error) error {
	if f.Data != nil {
		return fault.About(f.Name, use(bytes.NewReader(f.Data)))
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return fault.About(f.Name, use(file))
}

// array is read for a file that may be an array. use gets nil if it is none.
func (f File) array(use func(*npy.Reader) error) error {
	return f.read(func(src npy.Source) error {
		array, _, err := npy.Open(src)
		if err != nil {
			return err
		}
		return use(array)
	})
}

// Inputs are what the CRF needs, at the size that it is solved at.
type Inputs struct {
	Photo *image.RGBA // nil for a volume or a list of points
	unary.Unary
	Shape         []int // of what is no photo
	Features      [][]float32
	Compatibility []float32
}

// size is that of the grid that they are solved on.
func (in Inputs) size() image.Point { return image.Pt(in.Energies.W, in.Energies.H) }

func (in Inputs) shape() []int {
	if in.Photo == nil {
		return in.Shape
	}
	return []int{in.Energies.H, in.Energies.W}
}

// Bytes returns the memory that they hold.
func (in Inputs) Bytes() int64 {
	return int64(len(in.Mask.Pix) + 4*len(in.Energies.Data) + 4*(1+len(in.Features))*in.Energies.W*in.Energies.H)
}

// Read reads a photo of a size, and its own unaries. It refuses at once a size that no lattice of the
// kernels has room for.
func Read(ctx context.Context, b *budget.Budget, picture, unaries File, size image.Point, s Settings) (Inputs, error) {
	return readWith(ctx, b, picture.Name, func() (*image.RGBA, error) { return photo.DecodeFile(picture.Path) }, unaries, size, s)
}

func readWith(ctx context.Context, b *budget.Budget, name string, decode func() (*image.RGBA, error), unaries File, size image.Point, s Settings) (Inputs, error) {
	least, _ := filter.Bounds(size, s.Kernels.Terms(&image.RGBA{}))
	if err := b.CheckLattice(least, 2); err != nil {
		return Inputs{}, fault.About(name, err)
	}
	return budget.Get(ctx, b, budget.Photo(size), func(lease *budget.Lease) (in Inputs, err error) {
		if in.Photo, err = decode(); err != nil {
			return in, fault.About(name, err)
		}
		s.Unary.Admit = func(labels int) error { // they may be resized or transposed
			return lease.Need(budget.Photo(size) + 2*budget.Scores(size, labels))
		}
		err = unaries.read(func(src npy.Source) error {
			read, err := unary.Read(src, in.Photo, s.Unary)
			if err == nil {
				in.Unary = *read
			}
			return err
		})
		return in, err
	})
}
