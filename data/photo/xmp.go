package photo

import (
	"strconv"
	"strings"

	"github.com/bep/imagemeta"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/sphere"
)

// readXMP takes the projection and the heading from Google's Photo Sphere tags. A phone's sweep has them too,
// and an editor keeps them on a crop, so they count only on a photo that shows the whole sphere.
func (h *Header) readXMP(src Source) {
	container, ok := exifContainers[h.Format]
	if !ok || !sphere.HasShape(h.Size()) {
		return
	}
	tags := map[string]string{}
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: fromStart(src), ImageFormat: container, Sources: imagemeta.XMP,
		HandleTag: func(tag imagemeta.TagInfo) error {
			if text, ok := tag.Value.(string); ok && strings.Contains(tag.Namespace, "ns.google.com/photos/1.0/panorama") {
				tags[tag.Tag] = strings.TrimSpace(text)
			}
			return nil
		},
	})
	shown, shownErr := strconv.ParseFloat(tags["CroppedAreaImageWidthPixels"], 64)
	whole, wholeErr := strconv.ParseFloat(tags["FullPanoWidthPixels"], 64)
	if !strings.EqualFold(tags["ProjectionType"], string(scene.Equirectangular)) || shownErr == nil && wholeErr == nil && shown < 0.99*whole {
		return
	}
	h.Projection = scene.Equirectangular
	if degrees, err := strconv.ParseFloat(tags["PoseHeadingDegrees"], 64); err == nil && h.Heading == nil {
		h.Heading = Heading(degrees)
	}
}
