package handlers

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"streetcut/app/engine"
	"streetcut/app/photos"
	"streetcut/app/uploads"
	"streetcut/data/dataset"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/data/unary"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

const (
	maxFields = 64
	maxField  = 1 << 10 // bytes of a field that is no file
	maxName   = 200     // characters of a file's name that are kept
)

// eachPart streams a form, so that an upload takes no memory. A body that is no form has no parts.
func eachPart(r *http.Request, visit func(*multipart.Part) error) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { // a form that is cut off gives a wrapped one
			return nil
		} else if err != nil {
			return store.CutOff(err)
		}
		if err := visit(part); err != nil {
			return err
		}
	}
}

func readField(w http.ResponseWriter, part *multipart.Part, values url.Values) error {
	text, err := io.ReadAll(http.MaxBytesReader(w, part, maxField))
	if err != nil {
		return store.CutOff(err)
	}
	if name := part.FormName(); name == "point" || name == "not" { // the only fields that may be repeated
		values.Add(name, string(text))
	} else {
		values.Set(name, string(text))
	}
	return nil
}

func missingFile(field string) error {
	return fault.Malformed.Errorf("send a file in the form field %q", field)
}

// addFile passes the file in a form's field to add, and answers with what that has made.
func addFile[T any](w http.ResponseWriter, r *http.Request, field string, limit int64, add func(context.Context, string, io.Reader) (T, error)) error {
	if err := allowBody(w, r, limit); err != nil {
		return err
	}
	form, err := r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = form.NextPart(); err == nil && part.FormName() == field {
			return reply(w, http.StatusCreated)(add(r.Context(), part.FileName(), part))
		}
	}
	return missingFile(field)
}

// fileLimits are the most bytes of each file that a photo's form may bring.
var fileLimits = map[string]int64{
	store.PhotoFile: photo.MaxBytes, photos.Truth: photo.MaxBytes, store.UnaryFile: 4*unary.MaxValues + MaxBody,
	photos.Features: photo.MaxBytes, photos.Compatibility: MaxBody,
}

// receivePhoto puts a form's files in an upload, and returns its other fields together with the query.
func receivePhoto(w http.ResponseWriter, r *http.Request, u photos.Upload, required []string, optional ...string) (url.Values, error) {
	allowed, total := append(optional, required...), int64(MaxBody)
	for _, field := range allowed {
		total += fileLimits[field]
	}
	if err := allowBody(w, r, total); err != nil {
		return nil, fmt.Errorf("%w; a photo may have %d MB", err, photo.MaxBytes>>20)
	}
	values, fields := r.URL.Query(), 0
	err := eachPart(r, func(part *multipart.Part) error {
		fields++
		switch field := part.FormName(); {
		case fields > maxFields:
			return fault.TooLarge.Errorf("the form has more fields than the limit of %d", maxFields)
		case u.Names[field] != "":
			return fault.Malformed.Errorf("the form has more than one %q; send many photos to /api/v1/batches", field)
		case slices.Contains(allowed, field):
			u.Names[field] = cmp.Or(fmt.Sprintf("%.*s", maxName, store.Text(part.FileName())), field)
			return u.Receive(field, http.MaxBytesReader(w, part, fileLimits[field]))
		case part.FileName() != "":
			return fault.Malformed.Errorf("this call takes no file in the form field %q", field)
		}
		return readField(w, part, values)
	})
	for _, field := range required {
		if u.Names[field] == "" {
			err = cmp.Or(err, missingFile(field))
		}
	}
	return values, cmp.Or(err, checkOptions(r, values))
}

// receivePhotos puts a form's photos and zips in a draft, and the other fields that it may have in values.
func receivePhotos(w http.ResponseWriter, r *http.Request, draft *uploads.Draft, values url.Values, fields ...string) error {
	if err := allowBody(w, r, dataset.MaxZipBytes); err != nil {
		return err
	}
	return eachPart(r, func(part *multipart.Part) error {
		switch field := part.FormName(); {
		case field == "photo", field == "zip":
			_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // FileName would drop the folders
			name := cmp.Or(params["filename"], field)
			return draft.Add(name, field == "zip" || strings.EqualFold(path.Ext(name), export.ZipSuffix), part)
		case field == "metadata" && slices.Contains(fields, field):
			return draft.AddMetadata(cmp.Or(part.FileName(), field), part)
		case field == "unsent":
			err := readField(w, part, values)
			draft.LeaveOut(values.Get(field))
			return err
		case slices.Contains(fields, field):
			return readField(w, part, values)
		default:
			known := append([]string{"photo", "zip"}, fields...)
			return fmt.Errorf("%w (this call takes the form fields %s)", fault.Unknown([]string{field}, known), english.WordSeries(known, "and"))
		}
	})
}

func segmentOptions(values url.Values) (o engine.Options, err error) {
	k, err := strconv.ParseUint(cmp.Or(values.Get("instances"), "0"), 10, 16)
	if err != nil {
		return o, fault.Malformed.Errorf("instances is %q; it must be a whole number below 65536", values.Get("instances"))
	}
	if o.Precise, err = strconv.ParseBool(cmp.Or(values.Get("precise"), "false")); err != nil {
		return o, fault.Malformed.Errorf("precise is %q; it must be true or false", values.Get("precise"))
	}
	if o.Projection, err = scene.ParseProjection(values.Get("projection")); err != nil {
		return o, err
	}
	o.Instances = int(k)
	if text := values.Get("min-score"); text != "" {
		score, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return o, fault.Malformed.Errorf("min-score is %q; it must be a number from 0 to 1", text)
		}
		o.MinScore = &score
	}
	return o, engine.CheckMinScore(o.MinScore)
}

// wholeNumber reads a query parameter that may be left out.
func wholeNumber(r *http.Request, name string, otherwise int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fault.Malformed.Errorf("%s is %q; it must be a whole number", name, text)
	}
	return int(n), nil
}
