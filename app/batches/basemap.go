package batches

import (
	"regexp"
	"strings"

	"streetcut/pipeline/fault"
)

// BaseMap is where a browser gets the tiles under a batch's map, once a person has turned them on. The zero value offers none.
type BaseMap struct {
	Tiles  string `json:"tiles"`  // an address with {z}, {x} and {y}
	Credit string `json:"credit"` // that the map shows with them
}

var tileServer = regexp.MustCompile(`^https?://(\{s\}\.)?[A-Za-z0-9.-]+(:\d+)?/`)

// Check refuses an address that gives no tiles.
func (b BaseMap) Check() error {
	hasPlace := strings.Contains(b.Tiles, "{z}") && strings.Contains(b.Tiles, "{x}") && strings.Contains(b.Tiles, "y}")
	if b.Tiles != "" && (b.Origin() == "" || !hasPlace) {
		return fault.Malformed.Errorf("the base map's address must have the form https://host/{z}/{x}/{y}.png")
	}
	return nil
}

// Origin returns the server of the tiles, with * for any of its subdomains.
func (b BaseMap) Origin() string {
	return strings.Replace(strings.TrimSuffix(tileServer.FindString(b.Tiles), "/"), "{s}", "*", 1)
}
