package export

import (
	"archive/zip"
	"bytes"
	"cmp"
	"path"
	"strings"
	"time"

	"streetcut/data/disk"
	"streetcut/pipeline/simd"
)

// Zip writes files into a zip. Pictures are not packed again.
func Zip(archive *zip.Writer, files ...File) error {
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Name, Modified: time.Now(), Method: zip.Deflate}
		if extension := path.Ext(file.Name); extension == ".png" || extension == ".jpg" {
			header.Method = zip.Store
		}
		w, err := archive.CreateHeader(header)
		if err == nil {
			err = file.Write(w)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ZipSuffix follows a format in the name of its zip.
const ZipSuffix = ".zip"

// ZipFormat returns the format that a name such as coco.zip asks for, and whether it is a zip's.
func ZipFormat(name string) (Format, bool) {
	format, isZip := strings.CutSuffix(name, ZipSuffix)
	return Format(format), isZip
}

// Encode does the work of writing files now, on all cores, and returns them as files that hold their bytes.
func Encode(files []File) ([]File, error) {
	encoded, errs := make([]File, len(files)), make([]error, len(files))
	simd.Parallel(len(files), func(i int) {
		var content bytes.Buffer
		errs[i] = files[i].Write(&content)
		encoded[i] = File{files[i].Name, disk.Bytes(content.Bytes())}
	})
	return encoded, cmp.Or(errs...)
}
