package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// A patch is unlike a class below this share of its pixels' median cosine, unless more than mostLost of them are.
const leastOfMedian, mostLost = 0.6, 0.05

// measureLikeness gives an addition the likeness of the classes that the parts below it lack.
func (r *run) measureLikeness(ctx context.Context) error {
	if r.Part == 0 || r.Model.Likeness != nil {
		return nil
	}
	l, classes := r.Model.NewLikeness(), r.Model.Classes
	background, heading := classes.Index(scene.Background), make([]float32, len(l.Centre))
	var total float32
	err := r.eachPatch(ctx, func(features []float32, class int, share float32) {
		if class == background {
			simd.Add(l.Centre, features[len(features)-len(l.Centre):], share)
			total += share
		}
	})
	simd.Scale(l.Centre, l.Centre, 1/max(total, 1))

	err = cmp.Or(err, r.eachPatch(ctx, func(features []float32, class int, share float32) {
		if class != background {
			l.Heading(heading, features)
			simd.Add(l.Direction(class), heading, share)
		}
	}))
	for class := range classes {
		d := l.Direction(class)
		simd.Scale(d, d, float32(1/math.Sqrt(simd.Dot(d, d)+1e-12)))
	}

	const bins = 200
	pixels := make([][bins]float32, len(classes)) // by cosine, from −1 to 1
	err = cmp.Or(err, r.eachPatch(ctx, func(features []float32, class int, share float32) {
		if class != background {
			l.Heading(heading, features)
			pixels[class][min(max(int(bins*(1+simd.Dot(heading, l.Direction(class)))/2), 0), bins-1)] += share
		}
	}))
	for class, c := range classes {
		for i := 1; i < bins; i++ {
			pixels[class][i] += pixels[class][i-1]
		}
		quantile := func(q float32) float32 {
			bin, _ := slices.BinarySearch(pixels[class][:], q*pixels[class][bins-1])
			return 2*float32(bin)/bins - 1
		}
		if r.parts[0].Classes.Index(c.Name) < 0 {
			l.Least[class] = min(leastOfMedian*quantile(0.5), quantile(mostLost))
		}
	}
	if err == nil {
		r.Model.Likeness = l
	}
	return err
}

// eachPatch visits each class in each patch of some training views, with its share of the patch.
func (r *run) eachPatch(ctx context.Context, visit func(features []float32, class int, share float32)) error {
	side := r.Model.Architecture().PixelsPerPatch
	return r.sampleViews(ctx, func(v *view) {
		features := simd.Borrow[float32](v.Rows * v.Cols * v.Channels)
		defer simd.Return(features)
		v.widen(features, nil)
		counts := make([]int, len(r.Model.Classes))
		for patch := range v.Rows * v.Cols {
			clear(counts)
			for y := range side {
				for _, label := range v.labels.Row(patch/v.Cols*side + y)[patch%v.Cols*side:][:side] {
					if int(label) < len(counts) {
						counts[label]++
					}
				}
			}
			for class, count := range counts {
				if count > 0 {
					visit(features[patch*v.Channels:][:v.Channels], class, float32(count)/float32(side*side))
				}
			}
		}
	})
}
