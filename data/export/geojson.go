package export

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/paulmach/orb"
)

// collection streams a GeoJSON FeatureCollection. Properties keep their order, and a number its decimal
// point, as GIS programs take a field's place and type from those.
type collection struct {
	out       *bufio.Writer // which keeps the first error
	separator string
}

// property is null if its value is empty.
type property struct {
	name, value string
	isText      bool
}

func newCollection(w io.Writer) *collection {
	c := &collection{out: bufio.NewWriter(w)}
	_, _ = c.out.WriteString(`{"type":"FeatureCollection","features":[`)
	return c
}

// add takes an orb.Point, an orb.Polygon or nil.
func (c *collection) add(shape orb.Geometry, properties []property) error {
	const perDegree = 1e7 // about a centimetre
	geometry := "null"
	if shape != nil {
		geometry = fmt.Sprintf(`{"type":%q,"coordinates":%s}`, shape.GeoJSONType(), encoded(orb.Round(shape, perDegree)))
	}
	_, _ = fmt.Fprintf(c.out, `%s%c{"type":"Feature","geometry":%s,"properties":{`, c.separator, '\n', geometry)
	c.separator = ","
	for i, p := range properties {
		if p.isText && p.value != "" {
			p.value = encoded(p.value)
		}
		if i > 0 {
			_ = c.out.WriteByte(',')
		}
		_, _ = c.out.WriteString(encoded(p.name) + ":" + cmp.Or(p.value, "null"))
	}
	_, err := c.out.WriteString("}}")
	return err
}

// end closes the collection, unless adding has failed.
func (c *collection) end(err error) error {
	if err != nil {
		return err
	}
	_, _ = c.out.WriteString("\n]}\n")
	return c.out.Flush()
}

func encoded(value any) string {
	text, _ := json.Marshal(value) // text and finite numbers always encode
	return string(text)
}
