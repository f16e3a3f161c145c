package filter

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"streetcut/pipeline/scene"
)

// meanError returns how far a term's product is from brute force, against the mean value.
func meanError(size image.Point, t Term, y *scene.Scores) float64 {
	got, _ := times(Build(size, []Term{t}), y)
	want, _ := times(Brute(size, []Term{t}, true), y)
	var wrong, total float64
	for i, v := range want.Data {
		wrong, total = wrong+math.Abs(float64(got.Data[i]-v)), total+float64(v)
	}
	return wrong / total
}

func TestClustersOfAnyDimensionAreCloseToBruteForce(t *testing.T) {
	const points, clusters = 2100, 5
	for _, c := range []struct {
		dimensions    int
		offset, apart float64
		normalisation Normalisation
	}{{1, 0, 9, Symmetric}, {2, -40, 9, None}, {3, 5e6, 9, Before}, {4, 0, 1e5, After}, {9, 0, 9, Symmetric}, {16, 0, 30, Symmetric}} {
		r, term := rand.New(rand.NewPCG(1, 2)), Term{Weight: 2, Normalisation: c.normalisation}
		for d := range c.dimensions {
			values, centres, sigma := make([]float32, points), r.Perm(clusters), float64(1+d)
			for i := range values {
				values[i] = float32(c.offset + sigma*(c.apart*float64(centres[i%clusters])+r.NormFloat64()/float64(c.dimensions)))
			}
			term.Values, term.Sigma = append(term.Values, values), append(term.Sigma, sigma)
		}
		if err := term.Check(image.Pt(points, 1), 3); err != nil {
			t.Fatal(err)
		}
		y := signal(points, 1, 3, func(i int) int { return i % clusters % 3 })
		if wrong := meanError(image.Pt(points, 1), term, y); !(wrong < 0.1) {
			t.Errorf("%+v: the mean error is %.3f", c, wrong)
		}
	}
}

func TestEachAxisHasItsOwnWidth(t *testing.T) {
	y := signal(70, 20, 2, func(i int) int { return (i%70/9 + i/70/4) % 2 })
	if wrong := meanError(image.Pt(70, 20), Term{Weight: 1, Position: true, Sigma: []float64{4, 1}, Normalisation: Symmetric}, y); !(wrong < 0.04) {
		t.Errorf("the mean error is %.3f", wrong)
	}
}
