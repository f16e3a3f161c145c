package npy

import (
	"bytes"
	"slices"
	"testing"

	"streetcut/pipeline/fault"
)

func FuzzReader(f *testing.F) {
	f.Add([]byte(Magic + "\x01\x00\x38\x00{'descr': '>f2', 'fortran_order': True, 'shape': (2L,)}\n\x3c\x00\x40\x00"))
	f.Add([]byte(Magic + "\x02\x00\x36\x00\x00\x00{'descr': '<f8', 'fortran_order': False, 'shape': ()}\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := NewReader(bytes.NewReader(file))
		if err == nil {
			var header bytes.Buffer
			if err := WriteHeader(&header, r.Shape...); err != nil {
				t.Fatal(err)
			}
			if again, err := NewReader(&header); err != nil || !slices.Equal(again.Shape, r.Shape) {
				t.Errorf("the shape %v came back as %+v: %v", r.Shape, again, err)
			}
		}
		for err == nil {
			err = r.Read(make([]float32, 2))
		}
		if fault.KindOf(err) == fault.None {
			t.Errorf("%v is no fault", err)
		}
	})
}
