package handlers_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"streetcut/app/batches"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web/webtest"
)

func lists(n int) string {
	return fmt.Sprintf(`document.querySelectorAll("#table tbody tr").length === %d`, n)
}

// hasEnded holds once a batch's page has been loaded again at its end.
const hasEnded = `document.querySelector("#label") && !document.querySelector("[data-task]")`

// The steps are those of docs/surveys.md.
func TestAFolderAndItsTableBecomeAMapAndAFileForGIS(t *testing.T) {
	var asked atomic.Int32
	tile := hedged(t, 0)
	tiles := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		_, _ = w.Write(tile)
	}))
	t.Cleanup(tiles.Close)
	a := startToy(t).working()
	a.Batches.BaseMap = batches.BaseMap{Tiles: tiles.URL + "/{z}/{x}/{y}.png", Credit: "<b>Mock</b>"}
	files, dir := fstest.MapFS{"places.csv": {Data: []byte(hedgeTable)}}, t.TempDir()
	for i, name := range hedgeNames {
		files["walk/"+name+".png"] = &fstest.MapFile{Data: hedged(t, float64(i+1)/10)}
	}
	files["walk/east2.png"].Data = pngOf(t, toyPanorama())
	sure.OK(t, os.CopyFS(dir, files))

	b := webtest.New(t, a.handler)
	b.Resize(1366, 768)
	b.Open("/batches")
	b.Drop(filepath.Join(dir, "walk"), filepath.Join(dir, "places.csv"))
	b.Wait(hasEnded)
	b.WaitText("#notes", "1 of 6 photos found no place")
	b.WaitText("#mapped", "5 on the map")
	address := webtest.Eval[string](b, "location.pathname")

	// The table's filter holds for the map, and the histogram's for the table.
	b.Click("#filter-name")
	b.Press("east")
	b.WaitText("#mapped", "2 on the map")
	b.Wait(lists(2))
	b.Click("#show-all")
	b.WaitText("#mapped", "5 on the map")
	b.Drag("#bars", 0.65, 0.5, 0.99, 0.5)
	b.WaitText("#mapped", "2 on the map")
	b.WaitText("#passing", "3 of 6 photos")
	b.Click(`th[data-column="share_vegetation"] a`)
	b.WaitText("#table tbody th", "lost")
	b.Click("#show-all")
	b.Wait(lists(6))

	b.Click(`input[value="hexagons"]`)
	b.Set("#width", "500")
	b.WaitText("#mapped", "in 2 hexagons")
	fetched := func(link string) []map[string]string {
		path := webtest.Eval[string](b, fmt.Sprintf("document.querySelector(%q).getAttribute('href')", link))
		return testenv.GDAL(t, saved(t, "download.geojson", a.get(path).ok()))
	}
	if hexagons := fetched("#hexagons"); len(hexagons) != 2 || hexagons[0]["photos"] != "3" || !strings.HasPrefix(hexagons[0]["share_vegetation"], "0.2") {
		t.Errorf("the hexagons are %q", hexagons)
	}
	b.Click("#export")
	if points := fetched(`#export-dialog a[href$=".geojson"]`); len(points) != 6 || points[0]["photo"] != "walk/-first_50%.png" || points[0]["WKT"] != "POINT (13.4 52.52)" {
		t.Errorf("the points are %q", points)
	}
	b.Click("#export-dialog [data-close]")

	if asked.Load() > 0 {
		t.Error("the base map was asked for before it was turned on")
	}
	b.Click("#base-map")
	b.Wait(`[...document.querySelectorAll("img.leaflet-tile")].some((tile) => tile.naturalWidth)`)
	b.WaitText(".leaflet-control-attribution", "<b>Mock</b>")

	b.Open(address + "?box=13.39,52.515,13.41,52.525&width=500")
	b.WaitText("#mapped", "in 2 hexagons")
	b.Drag("#map", 0.5, 0.5)
	b.WaitText(".leaflet-popup", "The mean of 3 photos")
	b.Set("#figure", "count_car")
	b.Wait(`!document.querySelector(".leaflet-popup")`)
	b.WaitText("#legend-title", "Count of car")
	b.Drag("#map", 0.5, 0.5)
	b.WaitText(".leaflet-popup", "Count of car: 0")
	b.Click("#closer")
	b.Wait(`document.querySelector("#mapped").innerText === "5 on the map" && !location.search.includes("13.41,")`)
	b.Wait(`(([west, , east]) => east - west > 0.007)(new URLSearchParams(location.search).get("box").split(","))`) // 500 m

	// One photo in 200 with a bus stands out, and so does a hexagon with nearly one bus to a photo.
	b.Wait(`(import(new URL("histogram.js", document.querySelector('script[src$="batch.js"]').src)).then(({ Bins }) => {
		const bins = new Bins([...Array(199).fill(0), 1], true);
		window.shades = new Set([0, 0.4, 0.9, 1].map((mean) => bins.colourOf(mean))).size;
	}), window.shades === 4)`)

	// On a phone, the map opens on the panorama alone. Zooming out brings its neighbour into the table.
	b.Resize(390, 760)
	b.Open(address + "?box=13.4148,52.52015,13.4152,52.52025")
	b.WaitText("#mapped", "5 on the map")
	b.Wait(lists(1) + " && document.documentElement.scrollWidth <= 390")
	b.Click(".leaflet-control-zoom-out")
	b.Wait(lists(2))
	b.Drag("#map", 0.5, 0.5)
	b.Wait(`document.querySelector(".on-map img")?.naturalWidth`)
	b.WaitText(".leaflet-popup", "walk/east2.png")
	b.Click(".on-map")
	b.WaitText("#sky-view", "Sky view factor 0.7")
	b.Wait(`document.querySelector("#fisheye").naturalWidth`)
}
