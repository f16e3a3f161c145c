package export

import (
	"archive/zip"
	"path"
	"time"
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
