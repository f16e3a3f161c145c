package batches

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"streetcut/data/batch"
	"streetcut/pipeline/testenv/sure"
)

func TestATableOrTrackAmongThePhotosHoldsForItsFolder(t *testing.T) {
	const track = `<gpx><trkpt lat="%d" lon="8"><time>2024-05-31T12:00:00Z</time></trkpt></gpx>`
	contents, dir := fstest.MapFS{}, t.TempDir()
	var files []batch.Photo
	for _, file := range [][2]string{
		{"tables/times.csv", "file,time\nwalk,2024-05-31 12:00"},
		{"anna/1.jpg"}, {"anna/2.jpg"}, {"anna/walk.jpg"}, {"anna/places.csv", "file,lat,lon\n1,1,8\n2,2,8"}, {"anna/a.gpx", fmt.Sprintf(track, 3)},
		{"ben/in/1.jpg"}, {"ben/in/2.jpg"}, {"ben/in/walk.jpg"}, {"ben/gps/places.csv", "file,lat,lon\n1,4,8"}, {"ben/gps/b.gpx", fmt.Sprintf(track, 5)},
	} {
		contents[file[0]], files = &fstest.MapFile{Data: []byte(file[1])}, append(files, batch.Photo{Path: file[0], Name: file[0]})
	}
	sure.OK(t, os.CopyFS(dir, contents))
	disk := Disk{func(name string) string { return filepath.Join(dir, name) }, func(p batch.Photo) string { return p.Name }}
	plan, got := sure.Get(Survey{}.Plan(t.Context(), files, batch.Unread{}, disk)), ""
	for _, p := range plan.Photos {
		if p.Meta.Position != nil {
			got += fmt.Sprint(p.Meta.Position.Latitude)
		}
	}
	if notes := strings.Join(plan.Notes, " "); got != "12345" || !strings.Contains(notes, "1 of 6 photos found no place. ben/in/2.jpg") {
		t.Errorf("the latitudes are %s. %s", got, notes)
	}
}
