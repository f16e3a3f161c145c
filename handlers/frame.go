package handlers

import (
	"encoding/binary"

	"streetcut/data/rle"
	"streetcut/data/store"
	"streetcut/pipeline/scene"
)

// frame is maps as the pages get them. It starts with three little-endian uint32: a number, the width and
// the height. Each map follows as rle.AppendPlane codes it.
type frame []byte

func newFrame(number, w, h int) (f frame) {
	for _, n := range []int{number, w, h} {
		f = binary.LittleEndian.AppendUint32(f, uint32(n))
	}
	return f
}

func masksFrame(p store.Photo, labels scene.LabelMap, owners scene.InstanceMap) frame {
	return rle.AppendPlane(rle.AppendPlane(newFrame(p.Revision, labels.W, labels.H), labels.Pix), owners.Pix)
}
