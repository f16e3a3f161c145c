package result

import (
	"bytes"
	"image"
	"reflect"
	"strings"
	"testing"

	"streetcut/pipeline/edit"
	"streetcut/pipeline/scene"
)

var classes = scene.Classes{{Name: "road"}, {Name: "car", Group: "vehicle"}}

// corrected has ids that are not positions, and one mark of each kind.
func corrected() (*edit.State, *scene.Segmentation) {
	row := func(values ...uint8) scene.LabelMap { return scene.LabelMap{W: 4, H: 1, Pix: values} }
	s := &edit.State{Base: row(0, 1, 1, 0), Marks: row(0, 0, 1, 2), Segmentation: scene.Segmentation{
		Classes: classes, Labels: row(0, 1, 1, 1), Owners: scene.InstanceMap{W: 4, H: 1, Pix: []uint16{0, 700, 3, 3}},
		Instances: []scene.Instance{{ID: 700, Class: 1, Score: 1}, {ID: 3, Class: 1, Score: 0.1}},
	}}
	full := s.Resize(image.Pt(400, 700))
	s.Measure()
	full.Measure()
	return s, full
}

func written(t testing.TB) []byte {
	var file bytes.Buffer
	s, full := corrected()
	if err := Write(&file, s, full); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestAFileKeepsTheStateAndTheFullMasks(t *testing.T) {
	want, wantFull := corrected()
	s, full, err := readCurrent(written(t), classes, true)
	if err != nil || !reflect.DeepEqual(s, want) || !reflect.DeepEqual(full, wantFull) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestDamageIsNeverReadAsAnotherResult(t *testing.T) {
	want, _ := corrected()
	for i := range written(t) {
		file := written(t)
		file[i] ^= 0x10
		if s, _, err := readCurrent(file, classes, false); err == nil && !reflect.DeepEqual(s, want) {
			t.Fatalf("byte %d gives %+v", i, s)
		}
	}
	if _, _, err := parse([]byte(`{"format": 3}`), classes, false); err == nil || !strings.Contains(err.Error(), "format 3") {
		t.Errorf("a newer format gives %v", err)
	}
}

func FuzzParse(f *testing.F) {
	plain, _ := gunzip(written(f))
	f.Add(plain)
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _, err := parse(data, classes, true)
		if err != nil {
			return
		}
		for i, id := range s.Owners.Pix {
			if id != 0 && s.Instance(int(id)) == nil || int(s.Labels.Pix[i]) >= len(classes) {
				t.Fatalf("pixel %d is out of range in %+v", i, s)
			}
		}
	})
}
