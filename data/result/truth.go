package result

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/pipeline/scene"
)

// The files of a ground truth in a photo's folder. The name's may be missing.
const truthFile, truthFile1, truthNameFile = "truth.png", "truth" + stateSuffix, "truth.txt"

// WriteTruth saves a ground truth in a photo's folder, with the name that it came under.
func WriteTruth(dir, name string, truth scene.LabelMap) error {
	if err := disk.Write(filepath.Join(dir, truthFile), func(w io.Writer) error { return export.Labels(w, truth, nil) }); err != nil {
		return err
	}
	return disk.Write(filepath.Join(dir, truthNameFile), disk.Bytes([]byte(name)))
}

// ReadTruth returns the ground truth in a photo's folder. Its Pix is nil if there is none.
func ReadTruth(dir string) (scene.LabelMap, error) {
	truth, err := readLabels(os.DirFS(dir), truthFile)
	if errors.Is(err, fs.ErrNotExist) {
		return readTruth1(dir)
	}
	return truth, err
}

// TruthName returns what to call the ground truth in a photo's folder, or "" if there is none.
func TruthName(dir string) string {
	for _, file := range []string{truthFile, truthFile1} {
		if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
			name, _ := os.ReadFile(filepath.Join(dir, truthNameFile))
			return cmp.Or(string(name), truthFile)
		}
	}
	return ""
}

// RemoveTruth removes the ground truth in a photo's folder, if there is one.
func RemoveTruth(dir string) (err error) {
	for _, file := range []string{truthFile1, truthFile, truthNameFile} {
		err = cmp.Or(err, os.RemoveAll(filepath.Join(dir, file)))
	}
	return err
}
