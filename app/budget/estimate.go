package budget

import (
	"image"

	"github.com/dustin/go-humanize"

	"streetcut/pipeline"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/sam"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// The estimates of what work takes at its peak, in bytes, with the inputs that it holds.

// Photo is for decoding a photo, resizing it, and encoding its masks. A progressive JPEG takes most.
func Photo(size image.Point) int64 {
	const perPixel, perColumn, perRow, rowsPerBand = 20, 600, 64, 16
	bands := min(simd.Threads(), size.Y/rowsPerBand+1) // that are resized at once
	return perPixel*int64(size.X)*int64(size.Y) + perColumn*int64(size.X*bands) + perRow*int64(size.Y)
}

// Masks is for a photo that has been decoded and its masks, or for reading a stored result.
func Masks(size image.Point) int64 { return 16<<20 + 8*int64(size.X)*int64(size.Y) }

// Scores is for one number for each pixel and label. Rows are padded, which matters on a narrow photo.
func Scores(size image.Point, labels int) int64 {
	return 4 * int64(scene.Across(size.X)*simd.Span) * int64(size.Y) * int64(labels)
}

// Analysis is for running the networks on a photo.
func Analysis(size image.Point, classes int) int64 {
	const networks, perClass = 250 << 20, 1 << 20 // with a second look
	working := pipeline.WorkingSize(size)
	widened := int64(min(simd.Threads(), working.Y)) * Scores(image.Pt(working.X, 4), simd.Padded(classes)) // rows of the grid
	return Photo(size) + networks + perClass*int64(classes) + Scores(working, classes) + widened
}

// Panorama is what one takes more than a flat photo: a turned copy with its masks, and the views' merged prediction.
func Panorama(size image.Point, classes int) int64 {
	const cells, similarity = 1056 * 528, 16
	return Masks(size) + 2*4*cells*int64(simd.Padded(classes)+similarity)
}

// Edit is for a correction, or for a cut, of a photo's result.
func Edit(size image.Point, classes int) int64 {
	const planes = 60 // two states, a stroke's distances, and its CRF
	return 16<<20 + Scores(pipeline.WorkingSize(size), classes+planes)
}

// Outline is for running Segment Anything, with masks on a map of a size.
func Outline(size image.Point) int64 {
	const encoder, perCore, perPixel = 80 << 20, 12 << 20, 16
	return encoder + sam.SessionBytes + perCore*int64(simd.Threads()) + perPixel*int64(size.X)*int64(size.Y)
}

// Training is for a run whose largest photo has this size. Two views, of two photos each, are made at once.
func Training(largest image.Point) int64 { return 1<<30 + 4*Photo(largest) }

// Solve is for a dense CRF.
func Solve(size image.Point, labels int, k filter.Size, m crf.Method) int64 {
	const others = 3                   // planes: the photo, and the roundings
	copies := 3                        // the unaries, y and the direction
	arenas := int64(k.Bands) * 4 << 20 // each band's last chunk of y and the direction, on a huge page
	if m.Solver == crf.MeanField {
		copies, arenas = 1, 0
	}
	if m.Marginals {
		copies++
	}
	return Scores(size, others+labels) + max(k.Held+k.Building, k.Solving(labels)+Scores(size, (copies-1)*labels)+arenas)
}

// CheckLattice refuses a filter past its limit: 4 GB, or a third of the budget if that is more.
func (b *Budget) CheckLattice(k filter.Size, labels int) error {
	if limit := max(4<<30, b.total/3); k.Solving(labels) > limit {
		return fault.TooLarge.Errorf("the CRF's lattice would take at least %s, and the limit is %s; use a smaller photo or wider kernels",
			humanize.IBytes(uint64(k.Solving(labels))), humanize.IBytes(uint64(limit)))
	}
	return nil
}

// NeedSolve raises a lease to what building a filter and solving take, besides some other bytes. It
// counts the lattice's vertices first, unless even the most that there could be would not matter.
func (l *Lease) NeedSolve(size image.Point, labels int, terms []filter.Term, m crf.Method, besides int64) error {
	_, k := filter.Bounds(size, terms)
	if Solve(size, labels, k, m) > min(l.budget.total/6, 2<<30) {
		k = filter.Measure(size, terms)
	}
	if err := l.budget.CheckLattice(k, labels); err != nil {
		return err
	}
	return l.Need(besides + Solve(size, labels, k, m))
}

// NeedFilter raises a lease to what building a filter takes, besides some other bytes. It counts the lattices'
// vertices first only if the most that there could be would take half of the budget.
func (l *Lease) NeedFilter(size image.Point, terms []filter.Term, besides int64) error {
	_, k := filter.Bounds(size, terms)
	if besides+k.Held+k.Building > l.budget.total/2 {
		k = filter.Measure(size, terms)
	}
	return l.Need(besides + k.Held + k.Building)
}
