package handlers_test

import (
	"flag"
	"os"
	"testing"

	"streetcut/data/home"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web/webtest"
)

var screenshot = flag.Bool("screenshot", false, "write docs/screenshot.jpg")

// TestTheExample also makes the manual's picture: go test ./handlers -run TestTheExample -screenshot
func TestTheExample(t *testing.T) {
	b := webtest.New(t, start(t, &home.Home{Dir: t.TempDir(), BackboneFile: testenv.Backbone(t)}).handler)
	b.Open("/")
	b.Click("#example")
	b.WaitText("#instances", "car")
	b.WaitText("#instances", "person")
	if *screenshot {
		sure.OK(t, os.WriteFile("../docs/screenshot.jpg", b.JPEG(80), 0o644))
	}
}
