package unary

import (
	"image"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// transpose swaps x and y, and releases src.
func transpose(src *scene.Scores) *scene.Scores {
	defer src.Release()
	dst := scene.NewScores(src.H, src.W, src.L)
	simd.Ranges(src.H, simd.Span, func(y, end int) {
		for x := 0; x < src.W; x += simd.Span {
			for l := range src.L {
				simd.Transpose(dst.Data[dst.Index(y, x, l):], len(dst.Row(0)), src.Data[src.Index(x, y, l):], len(src.Row(0)), end-y, min(simd.Span, src.W-x))
			}
		}
	})
	return dst
}

// tap is where a pixel's centre falls between two of the source's: t of the way from a to b.
type tap struct {
	a, b int
	t    float32
}

func taps(from, to int) []tap {
	out := make([]tap, to)
	for i := range out {
		at := max((float64(i)+0.5)*float64(from)/float64(to)-0.5, 0)
		out[i] = tap{int(at), min(int(at)+1, from-1), float32(at - float64(int(at)))}
	}
	return out
}

// resize interpolates bilinearly, as OpenCV and PyTorch do by default. It returns src if that has
// the size already, and else releases it.
func resize(src *scene.Scores, size image.Point) *scene.Scores {
	if size == image.Pt(src.W, src.H) {
		return src
	}
	defer src.Release()
	wide := scene.NewScores(size.X, src.H, src.L)
	defer wide.Release()
	columns := taps(src.W, size.X)
	for x, c := range columns {
		columns[x].a, columns[x].b = src.Index(c.a, 0, 0), src.Index(c.b, 0, 0)
	}
	simd.Parallel(src.H, func(y int) {
		values := make([]float32, size.X)
		for l := range src.L {
			plane := src.Row(y)[l*simd.Span:]
			for x, c := range columns {
				values[x] = plane[c.a] + c.t*(plane[c.b]-plane[c.a])
			}
			wide.SetPlane(y, l, values)
		}
	})

	dst, rows := scene.NewScores(size.X, size.Y, src.L), taps(src.H, size.Y)
	simd.Parallel(size.Y, func(y int) {
		simd.Mix(dst.Row(y), wide.Row(rows[y].a), wide.Row(rows[y].b), 1-rows[y].t, rows[y].t)
	})
	return dst
}
