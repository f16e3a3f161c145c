package result

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"image"
	"io/fs"
	"os"
	"path/filepath"

	"streetcut/pipeline"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/scene"
)

// Format 1 had two kinds of file. Their field names are part of it, so the types here never change.
const (
	stateSuffix = ".state" // of a photo in the history: a gzipped gob
	packSuffix  = ".zip"   // of a photo in a batch: its exports, at the photo's size
)

type map1[T uint8 | uint16] struct {
	W, H int
	Pix  []T
}

func readGob(data []byte, into any) error {
	data, err := gunzip(data)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(into)
}

func readState(data []byte, classes scene.Classes) (*edit.State, error) {
	var old struct {
		Segmentation struct {
			Labels    map1[uint8]
			Owners    map1[uint16]
			Instances []struct {
				ID, Class int
				Score     float64
			}
		}
		Base, Marks map1[uint8]
	}
	if err := readGob(data, &old); err != nil {
		return nil, err
	}
	s := &edit.State{Base: scene.LabelMap(old.Base), Marks: scene.LabelMap(old.Marks)}
	s.Classes, s.Labels, s.Owners = classes, scene.LabelMap(old.Segmentation.Labels), scene.InstanceMap(old.Segmentation.Owners)
	uses := map[float64]int{}
	for _, i := range old.Segmentation.Instances {
		s.Instances = append(s.Instances, scene.Instance{ID: i.ID, Class: i.Class, Score: i.Score})
		uses[i.Score]++
	}
	s.Measure()
	// A split left no marks. Its halves are known by having the same score, above the least there is.
	for i, id := range s.Owners.Pix {
		if id > 0 && s.Instances[id-1].Score > 1e-6 && uses[s.Instances[id-1].Score] > 1 {
			s.Marks.Pix[i] = max(s.Marks.Pix[i], edit.ByCorrection)
		}
	}
	return s, nil
}

func readPack(data []byte, classes scene.Classes) (*edit.State, *scene.Segmentation, error) {
	pack, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil, err
	}
	var row struct {
		Instances []struct {
			ID    int
			Class string
			Score float64
		}
	}
	text, rowErr := fs.ReadFile(pack, "result.json")
	labels, labelsErr := readLabels(pack, "result.classes.png")
	owners, ownersErr := readPNG[*image.Gray16](pack, "result.instances.png")
	if err := cmp.Or(rowErr, labelsErr, ownersErr, json.Unmarshal(text, &row)); err != nil {
		return nil, nil, err
	}
	full := &scene.Segmentation{Classes: classes, Labels: labels, Owners: scene.NewMap[uint16](labels.W, labels.H)}
	if _, err := binary.Decode(owners.Pix, binary.BigEndian, full.Owners.Pix); err != nil {
		return nil, nil, err
	}
	for _, i := range row.Instances {
		full.Instances = append(full.Instances, scene.Instance{ID: i.ID, Class: classes.Index(i.Class), Score: i.Score})
	}
	working := full.Resize(pipeline.WorkingSize(labels.Size()))
	full.Measure()
	working.Measure()
	return edit.New(working.Labels, working), full, nil
}

func readTruth1(dir string) (scene.LabelMap, error) {
	var truth map1[uint8]
	data, err := os.ReadFile(filepath.Join(dir, truthFile1))
	if err == nil {
		err = readGob(data, &truth)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return scene.LabelMap(truth), err
}
