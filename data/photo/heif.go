package photo

import (
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"

	"github.com/bep/imagemeta"
)

// heicBrands are those that cameras write. Package heic registers only the first.
var heicBrands = []string{"heic", "heix", "hevc", "mif1", "msf1"}

// decodeConfig reads a HEIC file's size from its boxes. Package heic looks only at the first 32 KB, and
// fails unless the EXIF data lies there.
func decodeConfig(src Source) (image.Config, string, error) {
	var brand [4]byte
	if _, err := findBox(fromStart(src), "ftyp").Read(brand[:]); err != nil || !slices.Contains(heicBrands, string(brand[:])) {
		return image.DecodeConfig(fromStart(src))
	}
	found, err := imagemeta.Decode(imagemeta.Options{R: fromStart(src), ImageFormat: imagemeta.HEIF, Sources: imagemeta.CONFIG})
	config := image.Config{Width: found.ImageConfig.Width, Height: found.ImageConfig.Height} // with its rotation
	if err == nil && config.Width == 0 {
		err = errors.New("it gives no size")
	}
	// An odd size is stored rounded up, with a clean aperture to crop it.
	var aperture struct{ Width, WidthOver, Height, HeightOver uint32 }
	if binary.Read(findBox(heifProperties(src), "clap"), binary.BigEndian, &aperture) == nil {
		w, h := int(aperture.Width/max(aperture.WidthOver, 1)), int(aperture.Height/max(aperture.HeightOver, 1))
		if o, _ := heifOrientation(src); o.turns%2 == 1 {
			w, h = h, w
		}
		if isThumbnails := 2*w < config.Width; !isThumbnails {
			config.Width, config.Height = w, h
		}
	}
	return config, "heic", err
}

// heifIsWhole reports whether the file ends where its last box does.
func heifIsWhole(data []byte) bool {
	for len(data) >= 16 {
		size := uint64(binary.BigEndian.Uint32(data))
		if size == 1 {
			size = binary.BigEndian.Uint64(data[8:])
		}
		if size < 8 || size > uint64(len(data)) {
			return size == 0 // which means "to the end"
		}
		data = data[size:]
	}
	return len(data) == 0
}

func heifProperties(src Source) *io.SectionReader {
	const versionAndFlags = 4
	meta := findBox(fromStart(src), "meta")
	return findBox(findBox(io.NewSectionReader(meta, versionAndFlags, meta.Size()), "iprp"), "ipco")
}

// heifOrientation reads the irot and imir properties of a HEIC or AVIF file (ISO 23008-12, 6.5).
func heifOrientation(src Source) (o orientation, found bool) {
	properties := heifProperties(src)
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
