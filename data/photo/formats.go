package photo

import (
	"errors"
	"fmt"
	"image"
	_ "image/gif" // registers its format
	"image/jpeg"
	"image/png"
	"math"

	"github.com/bep/imagemeta"
	_ "github.com/gen2brain/avif" // registers its format
	"github.com/gen2brain/heic"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	_ "golang.org/x/image/webp" // registers its format
)

// Package heic registers only the brand that iPhones write.
func init() {
	for _, brand := range []string{"heix", "hevc", "mif1", "msf1"} {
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
	case header.Format == "webp" && string(data[12:16]) == "VP8X" && data[webpFlags]&animated != 0:
		return fmt.Errorf("%w: animation", errors.ErrUnsupported)
	}
	return nil
}

// isUnsupported reports whether a decoder met a valid feature that it lacks.
func isUnsupported(err error) bool {
	return errors.As(err, new(jpeg.UnsupportedError)) || errors.As(err, new(png.UnsupportedError)) ||
		errors.As(err, new(tiff.UnsupportedError)) || errors.Is(err, bmp.ErrUnsupported) || errors.Is(err, errors.ErrUnsupported)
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
