package photo

import (
	"time"

	"github.com/bep/imagemeta"
)

// Meta is what a photo's EXIF data says about when and where it was taken.
type Meta struct {
	Time     time.Time // as the camera's clock showed it; zero if unknown
	Position *Position // nil if unknown
}

// Position is a place in degrees, north and east positive.
type Position struct{ Latitude, Longitude float64 }

// readEXIF returns whatever can be read: like a browser, it takes damaged EXIF data for absent.
func readEXIF(src Source, format string) (meta Meta, upright orientation) {
	container, ok := exifContainers[format]
	if !ok {
		return meta, upright
	}
	defer func() { _ = recover() }() // the getters of Tags panic on a value of the wrong type
	var tags imagemeta.Tags
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: fromStart(src), ImageFormat: container, Sources: imagemeta.EXIF,
		HandleTag: func(tag imagemeta.TagInfo) error { tags.Add(tag); return nil },
	})
	if code, ok := tags.EXIF()["Orientation"].Value.(uint16); ok && int(code) < len(exifOrientations) {
		upright = exifOrientations[code]
	}
	if taken, err := tags.GetDateTime(); err == nil {
		meta.Time = taken
	}
	// A camera without a fix writes zeros.
	if lat, long, err := tags.GetLatLong(); err == nil && (lat != 0 || long != 0) {
		meta.Position = &Position{lat, long}
	}
	return meta, upright
}
