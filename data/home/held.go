package home

import (
	"os"
	"path/filepath"

	"streetcut/data/dataset"
	"streetcut/data/disk"
)

// HoldOut is set.HoldOut with a memory, so that a photo that was once held out always is.
func (h *Home) HoldOut(set *dataset.Set) error {
	dir := filepath.Join(h.Dir, "held-out") // an empty file for each fingerprint
	entries, _ := os.ReadDir(dir)           // there may be none yet
	var earlier []string
	for _, entry := range entries {
		earlier = append(earlier, entry.Name())
	}
	if added := set.HoldOut(earlier); added != "" {
		return disk.Write(filepath.Join(dir, added), disk.Bytes(nil))
	}
	return nil
}
