package handlers_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"streetcut/data/home"
	"streetcut/pipeline/testenv"
	"streetcut/web/webtest"
)

func TestFromAnEmptyHomeInFirefox(t *testing.T) {
	weights := testenv.Backbone(t)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, weights) }))
	t.Cleanup(hub.Close)
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_TOKEN", "")
	a := start(t, &home.Home{Dir: t.TempDir()}).working()
	f := webtest.NewFirefox(t, a.handler)
	f.Open("/")
	f.Upload("#photo", saved(t, "quiet.png", a.get("/quiet.png").ok()))
	f.WaitText("#count", "4")
	f.WaitText("#model-name", "Street")
	f.Wait(pixel("#picture", 0.5, 0.5) + ` !== "0,0,0,0"`)
	f.Press("n")
	f.Click("#remove")
	f.WaitText("#count", "3")
	f.WaitText("#saved", "Corrections saved")
	f.Click("#compare")
	f.Wait(bothSolved)
	f.WaitText("#verdict", "energy")

	a.withToy()
	photo := saved(t, "a.png", pngOf(t, toyStreet(1)))
	f.Open("/batches")
	f.Upload("#photos", photo, photo, saved(t, "places.csv", []byte("id,lat,lon\na,52.5,13.4")))
	f.WaitText("#task-header", "2 of 2 segmented")
	f.WaitText("#table", "a (2).png")
	f.Wait(hasEnded)
	f.WaitText("#mapped", "on the map")
	f.Click("#map")
	f.WaitText(".leaflet-popup", "Share of vegetation")
	for path, text := range map[string]string{"/photos": "quiet.png", "/crf": "Unaries", "/train": "synthetic", "/datasets": "Import", "/models": "Street"} {
		f.Open(path)
		f.WaitText("main", text)
	}
}
