package photo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // registers its format
	"image/jpeg"
	"image/png"
	"io"
	"math"

	"github.com/bep/imagemeta"
	_ "github.com/gen2brain/avif" // registers its format
	"github.com/gen2brain/heic"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	_ "golang.org/x/image/webp" // registers its format
)

func init() {
	for _, brand := range heicBrands[1:] {
		image.RegisterFormat("heic", "????ftyp"+brand, heic.Decode, heic.DecodeConfig)
	}
}

// exifContainers lists the formats that can hold EXIF data, by their name in package image.
var exifContainers = map[string]imagemeta.ImageFormat{
	"jpeg": imagemeta.JPEG,
	"png":  imagemeta.PNG,
	"webp": imagemeta.WebP,
	"tiff": imagemeta.TIFF,
	"heic": imagemeta.HEIF,
	"avif": imagemeta.AVIF,
}

// checkDecodable refuses the valid files that a decoder would garble, or would call damaged.
func checkDecodable(data []byte, header Header) error {
	const narrowestHEIC = 97 // below it, package heic takes the wrong stride
	const webpFlags, animated = 20, 2
	switch {
	case header.Format == "heic" && header.Width < narrowestHEIC:
		return fmt.Errorf("%w: narrower than %d pixels", errors.ErrUnsupported, narrowestHEIC)
	case header.Format == "tiff" && header.planar:
		return fmt.Errorf("%w: a plane for each colour", errors.ErrUnsupported)
	case header.Format == "webp" && string(data[12:16]) == "VP8X" && data[webpFlags]&animated != 0:
		return fmt.Errorf("%w: animation", errors.ErrUnsupported)
	}
	return nil
}

// decode returns the pixels of a file whose header has been read.
func decode(data []byte, header Header) (image.Image, error) {
	picture, _, err := image.Decode(bytes.NewReader(data))
	if errors.Is(err, jpeg.FormatError("uninitialized Huffman table")) {
		picture, err = jpeg.Decode(io.MultiReader(bytes.NewReader(data[:2]), bytes.NewReader(standardTables()), bytes.NewReader(data[2:])))
	}
	isHEIF := header.Format == "heic" || header.Format == "avif"
	switch {
	case err != nil && isHEIF && heifIsWhole(data): // their decoders give no cause
		err = fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	case err == nil && header.Format == "heic" && header.orientation.turns%2 == 0 && picture.Bounds().Size() != header.Size():
		err = fmt.Errorf("%w: cropping", errors.ErrUnsupported)
	}
	return picture, err
}

// standardTables returns the segment of Huffman tables that a frame of Motion JPEG leaves out. Package jpeg writes the same.
func standardTables() []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // writing to memory does not fail
	segment := file.Bytes()[bytes.Index(file.Bytes(), []byte("\xff\xc4")):]
	return segment[:2+binary.BigEndian.Uint16(segment[2:])]
}

// isUnsupported reports whether a decoder met a valid feature that it lacks.
func isUnsupported(err error) bool {
	return errors.As(err, new(jpeg.UnsupportedError)) || errors.As(err, new(png.UnsupportedError)) ||
		errors.As(err, new(tiff.UnsupportedError)) || errors.Is(err, tiff.FormatError("wrong number of samples for RGB")) ||
		errors.Is(err, tiff.FormatError("wrong number of samples for RGBA")) || errors.Is(err, bmp.ErrUnsupported) || errors.Is(err, errors.ErrUnsupported)
}

// widenRange stretches the video range of a lossy WebP (Y 16–235, chroma 16–240) to the full range
// that image.YCbCr means. The decoder leaves it as it is, which would turn white grey.
func widenRange(picture image.Image) {
	if withAlpha, ok := picture.(*image.NYCbCrA); ok {
		picture = &withAlpha.YCbCr
	}
	planes, ok := picture.(*image.YCbCr)
	if !ok {
		return
	}
	stretch := func(plane []uint8, from, to, span float64) {
		var table [256]uint8
		for v := range table {
			table[v] = uint8(min(max(math.Round((float64(v)-from)*255/span+to), 0), 255))
		}
		for i, v := range plane {
			plane[i] = table[v]
		}
	}
	stretch(planes.Y, 16, 0, 219)
	stretch(planes.Cb, 128, 128, 224)
	stretch(planes.Cr, 128, 128, 224)
}
