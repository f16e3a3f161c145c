package refine

import (
	"context"
	"image"
	"io"

	"streetcut/app/budget"
	"streetcut/data/export"
	"streetcut/data/npy"
	"streetcut/data/photo"
	"streetcut/data/unary"
	"streetcut/pipeline/fault"
)

// Sources are the inputs of one solve. The last two are optional. The photo may be an array: one of H×W×3 bytes is a
// photo too, and any other has the features of a picture, a volume or a list of points.
type Sources struct{ Photo, Unary, Features, Compatibility File }

// Read returns the inputs, and the settings for their size.
func (f Sources) Read(ctx context.Context, b *budget.Budget, s Settings) (in Inputs, _ Settings, err error) {
	var array *npy.Reader
	if err := f.Photo.array(func(r *npy.Reader) error { array = r; return nil }); err != nil {
		return in, s, err
	}
	switch {
	case array == nil:
		header, bad := photo.InspectFile(f.Photo.Path)
		if bad != nil {
			return in, s, fault.About(f.Photo.Name, bad)
		}
		s = s.Sized(header.Size())
		in, err = Read(ctx, b, f.Photo, f.Unary, header.Size(), s)
	case photo.IsArray(array):
		size := image.Pt(array.Shape[1], array.Shape[0])
		s = s.Sized(size)
		in, err = readWith(ctx, b, "", func() (picture *image.RGBA, err error) {
			err = f.Photo.array(func(r *npy.Reader) (err error) { picture, err = photo.FromArray(r); return err })
			return picture, err
		}, f.Unary, size, s)
	case !f.Features.absent():
		return in, s, fault.Malformed.Errorf("%s is no photo, and so holds the features itself: put those of %s in it", f.Photo.Name, f.Features.Name)
	default:
		f.Features = f.Photo
		in, err = f.readPoints(ctx, b, array, s)
	}
	if err == nil {
		err = f.readFurther(ctx, b, &in)
	}
	return in, s, err
}

func (f Sources) readPoints(ctx context.Context, b *budget.Budget, features *npy.Reader, s Settings) (in Inputs, err error) {
	err = f.Unary.array(func(array *npy.Reader) (err error) {
		if array == nil {
			return fault.Unsupported.Errorf("the unaries must be an array too, as %s is no photo", f.Photo.Name)
		}
		if in.Shape, err = unary.CommonShape(features, array); err != nil {
			return err
		}
		return b.Run(ctx, 0, func(lease *budget.Lease) error {
			s.Unary.Admit = func(labels int) error { return lease.Need(3 * budget.Scores(unary.Flat(in.Shape), labels)) }
			read, err := unary.ReadPoints(array, in.Shape, s.Unary)
			if err == nil {
				in.Unary = *read
			}
			return err
		})
	})
	return in, err
}

// readFurther adds the features and the compatibility.
func (f Sources) readFurther(ctx context.Context, b *budget.Budget, in *Inputs) (err error) {
	if !f.Features.absent() {
		err = b.Run(ctx, in.Bytes(), func(lease *budget.Lease) error {
			return f.Features.read(func(src npy.Source) (err error) {
				in.Features, err = unary.ReadFeatures(src, in.shape(), func(bands int) error {
					return lease.Need(in.Bytes() + 5*budget.Scores(in.size(), bands))
				})
				return err
			})
		})
	}
	if err != nil || f.Compatibility.absent() {
		return err
	}
	return f.Compatibility.read(func(src npy.Source) (err error) {
		in.Compatibility, err = unary.ReadCompatibility(src, in.Energies.L)
		return err
	})
}

// Solve reads the inputs and solves. watch may be nil.
func (f Sources) Solve(ctx context.Context, b *budget.Budget, s Settings, watch Watch) (Outputs, error) {
	in, s, err := f.Read(ctx, b, s)
	if err != nil {
		return Outputs{}, err
	}
	defer in.Energies.Release()
	k, err := NewFilter(ctx, b, in, s)
	if err != nil {
		return Outputs{}, fault.About(f.Photo.Name, err)
	}
	defer k.Release()
	solved, err := Solve(ctx, b, in, k, s, watch)
	return Outputs{solved, in.Legend, in.shape()}, err
}

// Outputs are the end of a solve, with what its labels stand for and the shape of its inputs.
type Outputs struct {
	Solved
	Legend unary.Legend
	Shape  []int
}

// WriteLabels writes a PNG or a .npy array.
func (o Outputs) WriteLabels(w io.Writer, asArray bool) error {
	switch {
	case asArray:
		return o.Legend.WriteArray(w, o.Labels, o.Shape)
	case len(o.Shape) != 2:
		return fault.Malformed.Errorf("the labels of a volume or of points are no picture: write them to a .npy")
	}
	return export.PNG(w, o.Legend.Picture(o.Labels))
}

// WriteMarginals writes a .npy array, with the labels last.
func (o Outputs) WriteMarginals(w io.Writer) error {
	return export.ShapedMarginals(w, o.Marginals, o.Shape)
}

// Release lets the memory of the marginals be used again.
func (o Outputs) Release() {
	if o.Marginals != nil {
		o.Marginals.Release()
	}
}
