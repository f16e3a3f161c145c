package handlers

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"streetcut/data/album"
	"streetcut/data/disk"
	"streetcut/data/photo"
	"streetcut/data/unary"
	"streetcut/pipeline/fault"
)

const (
	truthField = "truth"
	maxFields  = 64
	maxField   = 1 << 10 // bytes of a field that is no file
	maxName    = 200     // characters of a file's name that are kept
)

// fileLimits are the most bytes of each file that a form may bring.
var fileLimits = map[string]int64{album.Photo: photo.MaxBytes, truthField: photo.MaxBytes, album.Unary: 4*unary.MaxValues + MaxBody}

// photoForm is an upload whose files are in a draft, under the names of their fields.
type photoForm struct {
	*album.Draft
	values url.Values        // the other fields, and the query
	names  map[string]string // of the files
}

// receive streams a form to disk, so that an upload takes no memory until it is admitted.
// The caller must discard the draft, unless there is an error.
func (p *Photos) receive(w http.ResponseWriter, r *http.Request, required []string, optional ...string) (_ *photoForm, err error) {
	limits, total := map[string]int64{}, int64(MaxBody)
	for _, field := range append(optional, required...) {
		limits[field], total = fileLimits[field], total+fileLimits[field]
	}
	if err := allowBody(w, r, total); err != nil {
		return nil, fmt.Errorf("%w; a photo may have %d MB", err, photo.MaxBytes>>20)
	}
	draft, err := p.album.Begin()
	if err != nil {
		return nil, err
	}
	f := &photoForm{draft, r.URL.Query(), map[string]string{}}
	err = f.read(w, r, limits)
	for _, field := range required {
		if err == nil && f.names[field] == "" {
			err = fault.Malformed.Errorf("send a file in the form field %q", field)
		}
	}
	if err != nil {
		draft.Discard()
		return nil, err
	}
	return f, nil
}

func (f *photoForm) read(w http.ResponseWriter, r *http.Request, limits map[string]int64) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil // it has no files, which receive reports
	}
	for range maxFields {
		part, err := parts.NextPart()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return uploadFault(err)
		}
		if err := f.readPart(w, part, limits); err != nil {
			return err
		}
	}
	return fault.TooLarge.Errorf("the form has more fields than the limit of %d", maxFields)
}

func (f *photoForm) readPart(w http.ResponseWriter, part *multipart.Part, limits map[string]int64) (err error) {
	field := part.FormName()
	limit, isFile := limits[field]
	switch {
	case isFile && f.names[field] != "":
		return fault.Malformed.Errorf("the form has more than one %q; send many photos to /api/v1/batches", field)
	case isFile:
		f.names[field] = cmp.Or(fmt.Sprintf("%.*s", maxName, strings.ToValidUTF8(part.FileName(), "\uFFFD")), field)
		err = f.Receive(field, http.MaxBytesReader(w, part, limit))
	case part.FileName() != "":
		return fault.Malformed.Errorf("this call takes no file in the form field %q", field)
	default:
		var text []byte
		text, err = io.ReadAll(http.MaxBytesReader(w, part, maxField))
		f.values.Set(field, string(text))
	}
	if err != nil {
		return uploadFault(err)
	}
	return nil
}

// uploadFault blames the sender for all but the disk's errors.
func uploadFault(err error) error {
	if _, ours := errors.AsType[*fs.PathError](err); ours {
		return fmt.Errorf("the upload could not be saved: %w", disk.Explain(err))
	}
	return fault.Malformed.Errorf("the upload is damaged or was cut off: %w", err)
}

// about puts the name of a field's file before a fault that it has caused.
func (f *photoForm) about(field string, err error) error {
	if fault.KindOf(err) == fault.None {
		return err
	}
	return fmt.Errorf("%s: %w", f.names[field], err)
}

// entry starts the record from the photo's header, and refuses what is no photo or is too large.
func (f *photoForm) entry() (album.Entry, error) {
	header, err := photo.InspectFile(f.Path(album.Photo))
	return album.Entry{ID: f.ID, Name: f.names[album.Photo], Width: header.Width, Height: header.Height}, f.about(album.Photo, err)
}
