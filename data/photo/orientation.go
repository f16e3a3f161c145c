package photo

import (
	"encoding/binary"
	"image"
	"io"

	"github.com/disintegration/imaging"
)

// orientation is what makes stored pixels upright: quarter turns anticlockwise, then a mirror
// that swaps left and right.
type orientation struct {
	turns  int
	mirror bool
}

var exifOrientations = [...]orientation{
	2: {0, true}, 3: {2, false}, 4: {2, true}, 5: {3, true}, 6: {3, false}, 7: {1, true}, 8: {1, false},
}

var transforms = map[orientation]func(image.Image) *image.NRGBA{
	{0, true}: imaging.FlipH, {1, false}: imaging.Rotate90, {1, true}: imaging.Transverse,
	{2, false}: imaging.Rotate180, {2, true}: imaging.FlipV, {3, false}: imaging.Rotate270, {3, true}: imaging.Transpose,
}

func (o orientation) apply(photo *image.RGBA) *image.RGBA {
	transform, ok := transforms[o]
	if !ok {
		return photo
	}
	// Opaque pixels are the same bytes in both types, and NRGBA is imaging's fast path.
	return (*image.RGBA)(transform((*image.NRGBA)(photo)))
}

// heifOrientation reads the irot and imir properties of a HEIC or AVIF file (ISO 23008-12, 6.5).
func heifOrientation(src Source) (o orientation, found bool) {
	meta := findBox(fromStart(src), "meta")
	const versionAndFlags = 4
	properties := findBox(findBox(io.NewSectionReader(meta, versionAndFlags, meta.Size()), "iprp"), "ipco")
	var value [1]byte
	if n, _ := findBox(properties, "irot").Read(value[:]); n == 1 {
		o.turns, found = int(value[0]&3), true
	}
	if n, _ := findBox(properties, "imir").Read(value[:]); n == 1 {
		o.mirror, found = true, true
		if value[0]&1 == 0 { // top and bottom are swapped
			o.turns = (o.turns + 2) % 4
		}
	}
	return o, found
}

// findBox returns the content of the first box of a type among those in r; it is empty if there is none.
func findBox(r *io.SectionReader, boxType string) *io.SectionReader {
	var head [8]byte
	for at := int64(0); ; {
		n, _ := r.ReadAt(head[:], at)
		size := int64(binary.BigEndian.Uint32(head[:]))
		if n < len(head) || size < int64(len(head)) {
			return io.NewSectionReader(r, 0, 0)
		}
		if string(head[4:]) == boxType {
			return io.NewSectionReader(r, at+8, size-8)
		}
		at += size
	}
}
