package photo

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"net/http"
	"os"
	"strings"

	"streetcut/pipeline/fault"
)

// Header is what is known about a photo without decoding it.
type Header struct {
	Format        string // "jpeg", "png", "webp", "tiff", "bmp", "gif", "heic" or "avif"
	Width, Height int    // upright
	Meta

	orientation orientation
	planar      bool // a TIFF that stores each colour apart
}

// Source is a file's content: a *bytes.Reader or an *io.SectionReader.
type Source interface {
	io.ReaderAt
	Size() int64
}

// Inspect reads a photo's header, and refuses what is no photo or is past the limits.
// Every error is a fault.
func Inspect(src Source) (Header, error) {
	if err := checkBytes(src.Size()); err != nil {
		return Header{}, err
	}
	config, format, err := decodeConfig(src)
	switch {
	case errors.Is(err, image.ErrFormat):
		return Header{}, notPhoto(src)
	case err != nil:
		return Header{}, decodeFault(format, err)
	case config.Width < 1 || config.Height < 1:
		return Header{}, fault.Malformed.Errorf("the picture has no pixels")
	case config.Width > MaxPixels/config.Height:
		return Header{}, fault.TooLarge.Errorf("the picture has %d×%d pixels, and the limit is %d megapixels",
			config.Width, config.Height, MaxPixels/1_000_000)
	}

	header := Header{Format: format, Width: config.Width, Height: config.Height}
	header.readEXIF(src)
	// HEIF has transforms of its own, which overrule EXIF. The HEIC decoder applies them; the AVIF one does not.
	if format == "heic" || format == "avif" {
		if own, found := heifOrientation(src); found && format == "avif" {
			header.orientation = own
		} else if found {
			header.orientation = orientation{}
		}
	}
	if header.orientation.turns%2 == 1 {
		header.Width, header.Height = header.Height, header.Width
	}
	header.readXMP(src)
	return header, nil
}

// Size returns the upright width and height.
func (h Header) Size() image.Point { return image.Pt(h.Width, h.Height) }

// InspectFile is Inspect for a file that is new to the program, which must also be within MaxSide. Its
// faults do not name the file.
func InspectFile(path string) (Header, error) {
	file, err := os.Open(path)
	if err != nil {
		return Header{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return Header{}, err
	}
	header, err := Inspect(io.NewSectionReader(file, 0, info.Size()))
	if err == nil && max(header.Width, header.Height) > MaxSide {
		err = fault.TooLarge.Errorf("the picture has %d×%d pixels, and the limit for a side is %d", header.Width, header.Height, MaxSide)
	}
	return header, err
}

func fromStart(src Source) *io.SectionReader { return io.NewSectionReader(src, 0, src.Size()) }

// notPhoto says what the file is instead.
func notPhoto(src Source) error {
	if src.Size() == 0 {
		return fault.Malformed.Errorf("the file is empty")
	}
	const formats = "use JPEG, PNG, WebP, TIFF, BMP, GIF, HEIC or AVIF"
	start := make([]byte, 512)
	n, _ := src.ReadAt(start, 0)
	if bytes.HasPrefix(start, []byte("II+\x00")) || bytes.HasPrefix(start, []byte("MM\x00+")) {
		return decodeFault("tiff", fmt.Errorf("%w: BigTIFF", errors.ErrUnsupported))
	}
	mediaType, _, _ := strings.Cut(http.DetectContentType(start[:n]), ";")
	if what, ok := map[string]string{
		"application/pdf": "a PDF", "application/zip": "a zip archive", "text/html": "a web page",
		"text/plain": "text", "text/xml": "text", "video/mp4": "a video", "video/webm": "a video",
	}[mediaType]; ok {
		return fault.Unsupported.Errorf("the file is %s, not a photo: %s", what, formats)
	}
	return fault.Unsupported.Errorf("the file is not a photo: %s", formats)
}
