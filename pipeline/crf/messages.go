package crf

import (
	"slices"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/simd"
)

// messages is K·y for the labels that have mass somewhere; for the others it counts as 0. Most photos show
// only a few of a network's classes, and a label that gains mass comes back an iteration later.
type messages struct {
	*filter.Product
	labels []int // nil for all
}

// only returns the messages for the next iterate. They replace these, which may still be sliced until then.
func (m messages) only(labels []int, all int) messages {
	const least = 4 // labels that it takes to shorten a vertex's row
	if len(labels) == 0 || len(labels)+least > all {
		labels = nil
	}
	if slices.Equal(labels, m.labels) {
		return m
	}
	if labels == nil {
		return messages{m.Successor(all), nil}
	}
	return messages{m.Successor(len(labels)), labels}
}

// gradient writes a tile of φ − 2Ky to g. It overwrites room.
func (m messages) gradient(g, room, unary []float32, band, tile int) {
	if m.labels == nil {
		m.Slice(g, band, tile)
		simd.Mix(g, unary, g, 1, -2)
		return
	}
	m.Slice(room[:len(m.labels)*simd.Span], band, tile)
	copy(g, unary)
	for k, label := range m.labels {
		simd.Add(plane(g, label), plane(room, k), -2)
	}
}

// splat takes a tile of y. It overwrites room.
func (m messages) splat(y, room []float32, band, tile int) {
	if m.labels != nil {
		for k, label := range m.labels {
			copy(plane(room, k), plane(y, label))
		}
		y = room[:len(m.labels)*simd.Span]
	}
	m.Splat(band, tile, y)
}

// census finds the labels that have mass in a band: those with a y above a share at some pixel. Without them,
// each y is off by about the share times itself times the kernels' weight.
type census struct {
	share  float32
	absent []int // the labels that it has yet to find
	labels int
}

func newCensus(p Problem) census {
	const most, logit = 0.01, 0.1 // the most that a dropped label's message may be
	c := census{labels: p.Unary.L}
	if weight := p.Filter.PottsWeight(); weight > 0 {
		c.share = float32(min(most, logit/weight))
		for label := range c.labels {
			c.absent = append(c.absent, label)
		}
	}
	return c
}

// count looks at a tile that has n pixels.
func (c *census) count(y []float32, n int) {
	c.absent = slices.DeleteFunc(c.absent, func(label int) bool { return simd.Largest(plane(y, label)[:n]) > c.share })
}

// present returns the labels that any of the censuses has found.
func present(censuses []census) (labels []int) {
	for label := range censuses[0].labels {
		if slices.ContainsFunc(censuses, func(c census) bool { return !slices.Contains(c.absent, label) }) {
			labels = append(labels, label)
		}
	}
	return labels
}
