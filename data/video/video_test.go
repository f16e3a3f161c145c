package video

import (
	"fmt"
	"image"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"streetcut/data/photo"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

func frame(t *testing.T, file string, f Frame) *image.RGBA {
	t.Helper()
	saved := filepath.Join(t.TempDir(), "frame.jpg")
	sure.OK(t, f.Save(t.Context(), file, saved))
	return sure.Get(photo.Read(saved))
}

func TestAFrameIsTheOneAtItsTime(t *testing.T) {
	for _, name := range []string{"-i concat:a|b 100%d.mp4", "a.mkv", "a.mts"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), name)
			testenv.Video(t, file, 20, "-c:v", "libx264", "-g", "70", "-metadata", "creation_time=2024-05-31T12:00:00Z")
			v := sure.Get(Inspect(t.Context(), file))
			if v.Last != 19900*time.Millisecond || !v.Unindexed && v.Start.Format(time.DateTime) != "2024-05-31 12:00:00" {
				t.Errorf("it is %+v", v)
			}
			for _, at := range []time.Duration{0, 15900 * time.Millisecond, 16 * time.Second, v.Last} {
				if grey := frame(t, file, v.FrameAt(at)).Pix[1]; math.Round(float64(grey)/8) != math.Floor(at.Seconds()) {
					t.Errorf("the frame at %v has the grey %d", at, grey)
				}
			}
		})
	}
}

func TestAPhonesVideoStartsWhenItsRecordingDid(t *testing.T) {
	for tag, want := range map[string]string{"com.android.version=14": "11:59:57", "com.apple.quicktime.creationdate=2024-05-31T10:30:00+0200": "08:30:00"} {
		file := filepath.Join(t.TempDir(), "a.mp4")
		testenv.Video(t, file, 3, "-movflags", "use_metadata_tags", "-metadata", "creation_time=2024-05-31T12:00:00Z", "-metadata", tag)
		if got := sure.Get(Inspect(t.Context(), file)).Start.Format(time.TimeOnly); got != want {
			t.Errorf("with %s it starts at %s, want %s", tag, got, want)
		}
	}
}

func TestAFrameHasSquarePixels(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.mp4")
	testenv.Video(t, file, 1, "-vf", "setsar=2")
	if size := frame(t, file, Frame{}).Rect.Size(); size != image.Pt(320, 90) {
		t.Errorf("it has the size %v", size)
	}
}

func TestAFileThatNamesOthersIsRefused(t *testing.T) {
	dir := t.TempDir()
	testenv.Video(t, filepath.Join(dir, "other.ts"), 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("ffmpeg asked for %s", r.URL) }))
	defer server.Close()
	const playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n%s\n#EXT-X-ENDLIST\n"
	for _, content := range []string{fmt.Sprintf(playlist, server.URL+"/a.ts"), fmt.Sprintf(playlist, "other.ts"), "ffconcat version 1.0\nfile other.ts\n"} {
		file := filepath.Join(dir, "a.mp4")
		sure.OK(t, os.WriteFile(file, []byte(content), 0o644))
		_, err := Inspect(t.Context(), file)
		sure.Refused(t, err, "is no MP4")
		sure.Refused(t, Frame{}.Save(t.Context(), file, filepath.Join(dir, "frame.jpg")), "is no MP4")
	}
}

func TestWithoutFFmpegTheMessageSaysHowToGetIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Inspect(t.Context(), "a.mp4")
	sure.Refused(t, err, "apt install ffmpeg")
}

func TestSpacings(t *testing.T) {
	for text, want := range map[string]Spacing{"": {Time: 2 * time.Second}, "0,5 s": {Time: time.Second / 2}, "1min": {Time: time.Minute}, "10m": {Metres: 10}, ".5KM": {Metres: 500}, "none": {}} {
		if got := sure.Get(ParseSpacing(text)); got != want {
			t.Errorf("%q is %+v", text, got)
		}
	}
	for _, text := range []string{"2", "0s", "-1m", "1h"} {
		_, err := ParseSpacing(text)
		sure.Refused(t, err, "such as 2s")
	}
}
