// Package photo reads photos as a browser shows them: 8-bit RGB, upright, with alpha over white.
// The format is told from the content, never from the name.
package photo

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"streetcut/pipeline/fault"
)

// The largest photo that is decoded.
const (
	MaxPixels = 120_000_000
	MaxBytes  = 100 << 20
	MaxSide   = 1 << 17 // rows and columns are padded, so a thin photo takes far more than its pixels
)

var extensions = strings.Fields(".jpg .jpeg .jpe .jfif .png .webp .tif .tiff .bmp .gif .heic .heif .hif .avif")

// IsName reports whether a file name looks like a photo's. Hidden files, such as the "._" twins
// that macOS leaves, do not.
func IsName(name string) bool {
	base := path.Base(filepath.ToSlash(name))
	return !strings.HasPrefix(base, ".") && slices.Contains(extensions, strings.ToLower(path.Ext(base)))
}

// Read decodes the photo in a file. Its errors name the file.
func Read(path string) (*image.RGBA, error) {
	photo, err := DecodeFile(path)
	return photo, fault.About(path, err)
}

// DecodeFile is Read with faults that do not name the file.
func DecodeFile(path string) (*image.RGBA, error) {
	data, err := readBytes(path)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// ReadBytes returns the content of a file of at most MaxBytes. Its errors name the file.
func ReadBytes(path string) ([]byte, error) {
	data, err := readBytes(path)
	return data, fault.About(path, err)
}

func readBytes(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if err := checkBytes(info.Size()); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Decode returns the upright, opaque picture in data. Every error is a fault.
func Decode(data []byte) (*image.RGBA, error) {
	stored, header, err := DecodeStored(data)
	if err != nil {
		return nil, err
	}
	if header.Format == "webp" {
		widenRange(stored)
	}
	return header.orientation.apply(flatten(stored, header)), nil
}

// DecodeStored returns the pixels as the file holds them, in their own colour model and not turned.
// It is for masks, whose values are not colours.
func DecodeStored(data []byte) (stored image.Image, header Header, err error) {
	if header, err = Inspect(bytes.NewReader(data)); err != nil {
		return nil, header, err
	}
	if err := checkDecodable(data, header); err != nil {
		return nil, header, decodeFault(header.Format, err)
	}
	if stored, err = decode(data, header); err != nil {
		return nil, header, decodeFault(header.Format, err)
	}
	return stored, header, nil
}

// flatten draws a picture over white. Every common colour model has a fast path in image/draw.
func flatten(src image.Image, header Header) *image.RGBA {
	bounds := src.Bounds()
	if header.Format == "gif" { // its first frame may cover only a part of the canvas
		bounds = image.Rect(0, 0, header.Width, header.Height)
	}
	known, ok := src.(interface{ Opaque() bool })
	opaque := ok && known.Opaque() && bounds == src.Bounds()
	if rgba, ok := src.(*image.RGBA); ok && opaque && rgba.Stride == 4*bounds.Dx() {
		return rgba
	}
	dst, op := image.NewRGBA(bounds), draw.Src
	if !opaque {
		draw.Draw(dst, bounds, image.White, image.Point{}, draw.Src)
		op = draw.Over
	}
	draw.Draw(dst, bounds, src, image.Point{}, op)
	return dst
}

func checkBytes(size int64) error {
	if size > MaxBytes {
		return fault.TooLarge.Errorf("the file has %.1f MB, and the limit is %d MB", float64(size)/(1<<20), MaxBytes>>20)
	}
	return nil
}

func decodeFault(format string, err error) error {
	format = strings.ToUpper(format)
	switch {
	case isUnsupported(err):
		return fault.Unsupported.Errorf("this kind of %s cannot be read (%w): save it again as JPEG or PNG", format, err)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return fault.Malformed.Errorf("the %s file is truncated", format)
	default:
		return fault.Malformed.Errorf("the %s file is damaged or truncated (%w)", format, err)
	}
}
