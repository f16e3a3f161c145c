package npy

import (
	"archive/zip"
	"bufio"
	"errors"
	"io"
	"strings"

	"streetcut/pipeline/fault"
)

// Source is an open file, or its content. Only an archive needs more of it than Read.
type Source interface {
	io.ReadSeeker
	io.ReaderAt
}

// Open reads the header of a .npy file, or of the one array in a .npz. For any other file it returns no array,
// and instead a reader of the whole file.
func Open(src Source) (array *Reader, other io.Reader, err error) {
	buffered := bufio.NewReaderSize(src, 64<<10)
	switch start, err := buffered.Peek(len(Magic)); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, nil, err
	case string(start) == Magic:
		array, err = NewReader(buffered)
		return array, nil, err
	case strings.HasPrefix(string(start), "PK"):
		array, err = openArchive(src)
		return array, nil, err
	}
	return nil, buffered, nil
}

func openArchive(src Source) (*Reader, error) {
	size, err := src.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(src, size)
	if err != nil {
		return nil, fault.Malformed.Errorf("the .npz file is damaged or truncated: %w", err)
	}
	var names []string
	for _, file := range archive.File {
		name, isArray := strings.CutSuffix(file.Name, ".npy")
		if !isArray {
			return nil, fault.Unsupported.Errorf("the file is an archive other than .npz, such as .pt: save one array with numpy.save")
		}
		names = append(names, name)
	}
	if len(names) != 1 {
		return nil, fault.Malformed.Errorf("the .npz file has %d arrays, %.200q: save only the one that is meant", len(names), strings.Join(names, ", "))
	}
	content, err := archive.File[0].Open()
	if err != nil {
		return nil, fault.Malformed.Errorf("the .npz file is damaged: %w", err)
	}
	r, err := NewReader(bufio.NewReaderSize(unpacking{content}, 64<<10))
	if err == nil {
		r.checked = true
	}
	return r, err
}

// unpacking blames the archive for what goes wrong while it is read.
type unpacking struct{ io.Reader }

func (u unpacking) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fault.Malformed.Errorf("the .npz file is damaged: %v", err)
	}
	return n, err
}
