package cli_test

import (
	"image"
	"image/gif"
	"image/jpeg"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"streetcut/cli"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/pipeline/testenv"
)

// desk is a folder to run commands in.
type desk struct {
	*testing.T
	dir string
}

func newDesk(t *testing.T) desk {
	testenv.Backbone(t)
	return desk{t, t.TempDir()}
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

// run runs a command, in whose words @ stands for the desk, and checks its exit status.
func (d desk) run(status int, command string) (stdout, stderr string) {
	d.Helper()
	args := []string{"--home", d.path("home")}
	for word := range strings.FieldsSeq(command) {
		args = append(args, strings.Replace(word, "@", d.dir+"/", 1))
	}
	var out, errs strings.Builder
	if got := cli.Run(args, &out, &errs); got != status {
		d.Fatalf("%s: status %d, want %d\n%s", command, got, status, &errs)
	}
	return out.String(), errs.String()
}

func (d desk) write(name string, write func(io.Writer) error) {
	d.Helper()
	if err := disk.Write(d.path(name), write); err != nil {
		d.Fatal(err)
	}
}

func (d desk) put(name string, data []byte) {
	d.Helper()
	d.write(name, func(w io.Writer) error { _, err := w.Write(data); return err })
}

// draw saves a picture in the format that its name says, and otherwise as a PNG.
func (d desk) draw(name string, picture image.Image) {
	d.Helper()
	d.write(name, func(w io.Writer) error {
		switch filepath.Ext(name) {
		case ".jpg":
			return jpeg.Encode(w, picture, nil)
		case ".gif":
			return gif.Encode(w, picture, nil)
		case ".bmp", ".dat":
			return bmp.Encode(w, picture)
		}
		return export.PNG(w, picture)
	})
}

func (d desk) read(name string) []byte {
	d.Helper()
	if !filepath.IsAbs(name) {
		name = d.path(name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		d.Fatal(err)
	}
	return data
}

func sample(name string) string {
	path, _ := filepath.Abs("../data/photo/testdata/" + name)
	return path
}
