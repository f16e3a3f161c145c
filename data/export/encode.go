package export

import (
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"sync"

	"streetcut/data/npy"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// Masks are long runs, which the fastest level packs well enough.
var pngEncoder = png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &pngBuffers{}}

type pngBuffers struct{ pool sync.Pool }

func (p *pngBuffers) Put(buffer *png.EncoderBuffer) { p.pool.Put(buffer) }
func (p *pngBuffers) Get() *png.EncoderBuffer {
	buffer, _ := p.pool.Get().(*png.EncoderBuffer)
	return buffer
}

// PNG writes a picture without loss.
func PNG(w io.Writer, picture image.Image) error { return pngEncoder.Encode(w, picture) }

// JPEG writes a picture to look at, shrinking one that is longer than the format allows.
func JPEG(w io.Writer, picture *image.RGBA) error {
	const longest = 65500
	if size := picture.Rect.Size(); max(size.X, size.Y) > longest {
		picture = render.Thumbnail(picture, longest, longest)
	}
	return jpeg.Encode(w, picture, &jpeg.Options{Quality: 85})
}

// Marginals writes scores as a .npy array of float32, H×W×L, a row at a time.
func Marginals(w io.Writer, scores *scene.Scores) error {
	return ShapedMarginals(w, scores, []int{scores.H, scores.W})
}

// ShapedMarginals is Marginals for pixels that stand for those of another shape, such as a volume's.
func ShapedMarginals(w io.Writer, scores *scene.Scores, shape []int) error {
	if err := npy.WriteHeader(w, append(slices.Clip(shape), scores.L)...); err != nil {
		return err
	}
	row := make([]float32, scores.W*scores.L)
	for y := range scores.H {
		scores.Pixels(y, row)
		if err := npy.WriteValues(w, row); err != nil {
			return err
		}
	}
	return nil
}
