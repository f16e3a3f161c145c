package scene

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestARunEndsAtTheFirstOtherValue(t *testing.T) {
	for length := 1; length < 200; length++ {
		values := make([]uint16, 200)
		Fill(values[:length], 7)
		if got, whole := RunLength(values), RunLength(values[:length]); got != length || whole != length {
			t.Fatalf("a run of %d measures %d, and %d by itself", length, got, whole)
		}
	}
}

func TestComponentsAreThoseOfAFloodFill(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		m := NewMap[uint8](1+r.IntN(20), 1+r.IntN(20))
		for i := range m.Pix {
			m.Pix[i] = uint8(min(r.IntN(3), 1))
		}
		want, count := make([]uint16, len(m.Pix)), uint16(0)
		var flood func(x, y int)
		flood = func(x, y int) {
			if i := y*m.W + x; x >= 0 && x < m.W && y >= 0 && y < m.H && m.Pix[i] == 1 && want[i] == 0 {
				want[i] = count
				flood(x-1, y)
				flood(x+1, y)
				flood(x, y-1)
				flood(x, y+1)
			}
		}
		for i, value := range m.Pix {
			if value == 1 && want[i] == 0 {
				count++
				flood(i%m.W, i/m.W)
			}
		}
		if got := m.Components(1).Pix; !slices.Equal(got, want) {
			t.Fatalf("%+v has the components %v, not %v", m, want, got)
		}
	}
}
