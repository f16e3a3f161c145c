package scene

import (
	"image"
	"math"
)

// EachRun visits the runs of equal values in each row.
func (m Map[T]) EachRun(visit func(run image.Rectangle, value T)) {
	for y := range m.H {
		row := m.Row(y)
		for x, end := 0, 0; x < len(row); x = end {
			end = x + RunLength(row[x:])
			visit(image.Rect(x, y, end, y+1), row[x])
		}
	}
}

// Fill sets every element to a value.
func Fill[T any](values []T, value T) {
	for done := copy(values, []T{value}); done < len(values); {
		done += copy(values[done:], values[:done])
	}
}

// RunLength returns how many values from the first on equal it. There must be one.
func RunLength[T comparable](values []T) int {
	const stride = 64 // arrays are compared with vector instructions
	n := 1
	for n+stride <= len(values) && values[n] == values[0] && *(*[stride]T)(values[n:]) == *(*[stride]T)(values[n-1:]) {
		n += stride
	}
	for n < len(values) && values[n] == values[0] {
		n++
	}
	return n
}

// Components numbers the 4-connected regions of a value from 1, as many as an InstanceMap can hold.
func (m Map[T]) Components(value T) InstanceMap {
	var runs []image.Rectangle
	var parents []int // a region's root is its first run
	root := func(i int) int {
		for ; parents[i] != i; i = parents[i] {
			parents[i] = parents[parents[i]]
		}
		return i
	}
	above := 0
	m.EachRun(func(run image.Rectangle, has T) {
		if has != value {
			return
		}
		own := len(runs)
		runs, parents = append(runs, run), append(parents, own)
		for runs[above].Max.Y < run.Min.Y || runs[above].Max.Y == run.Min.Y && runs[above].Max.X <= run.Min.X {
			above++
		}
		for i := above; runs[i].Max.Y == run.Min.Y && runs[i].Min.X < run.Max.X; i++ {
			a, b := root(i), root(own)
			parents[max(a, b)] = min(a, b)
		}
	})
	regions, numbers, count := NewMap[uint16](m.W, m.H), make([]uint16, len(runs)), uint16(0)
	for i, run := range runs {
		if root(i) == i && count < math.MaxUint16 {
			count++
			numbers[i] = count
		}
		Fill(regions.Row(run.Min.Y)[run.Min.X:run.Max.X], numbers[root(i)])
	}
	return regions
}
