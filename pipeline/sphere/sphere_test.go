package sphere

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// street is a generated one and its mirror image, side by side.
func street(seed uint64) *image.RGBA {
	half := resample.Photo(synth.Scene(seed).Photo, 512, 512)
	return testenv.Panorama(1024, func(longitude, elevation float64) color.RGBA {
		return half.RGBAAt(int(math.Abs(longitude)/180*512), int((90-elevation)/180*512))
	})
}

func throughJPEG(photo *image.RGBA) *image.RGBA {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, photo, &jpeg.Options{Quality: 60})
	out := image.NewRGBA(photo.Rect)
	draw.Draw(out, out.Rect, sure.Get(jpeg.Decode(&file)), image.Point{}, draw.Src)
	return out
}

func TestOnlyEdgesThatJoinMakeAPanorama(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 9))
	for seed := range uint64(6) {
		if turn := Angle(r.Float64()); !IsPanorama(throughJPEG(TurnPhoto(street(seed), turn))) {
			t.Errorf("street %d, turned by %v, is no panorama", seed, turn)
		}
		flat := resample.Photo(synth.Scene(seed).Photo, 1024, 512)
		if IsPanorama(flat) || IsPanorama(resample.Photo(street(seed), 1024, 576)) {
			t.Errorf("street %d is a panorama when it is flat, or 16:9", seed)
		}
		for _, bar := range []image.Rectangle{image.Rect(0, 0, 50, 512), image.Rect(974, 0, 1024, 512)} {
			draw.Draw(flat, bar, image.Black, image.Point{}, draw.Src)
		}
		if IsPanorama(flat) {
			t.Errorf("street %d is a panorama between black bars", seed)
		}
	}
}

func TestAllTurnsAreOnePhotoWithoutTheirBearing(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 9))
	for seed := range uint64(4) {
		photo := street(seed)
		want := TurnPhoto(photo, -Bearing(photo))
		for range 10 {
			turned := TurnPhoto(photo, Angle(r.Float64()))
			if !bytes.Equal(TurnPhoto(turned, -Bearing(turned)).Pix, want.Pix) {
				t.Fatalf("street %d has another picture after a turn", seed)
			}
		}
	}
}

func TestAPolarViewShowsEachDirectionWhereItSays(t *testing.T) {
	const side, longitude = 200, 70.0
	for _, p := range []Polar{{Reach: 1}, {Reach: 1, Down: true}, {Reach: math.Pi / 2, Fisheye: true}} {
		elevation := map[bool]float64{false: 50, true: -50}[p.Down]
		view := p.View(testenv.Panorama(720, func(l, e float64) color.RGBA {
			if testenv.Apart(l, longitude) < 4 && math.Abs(e-elevation) < 3 {
				return color.RGBA{255, 0, 0, 255}
			}
			return color.RGBA{0, 0, 0, 255}
		}), side)
		x, y := p.Direction((longitude + 180) * math.Pi / 180)
		radius := p.Radius(40 * math.Pi / 180)
		// What lies to the right of the panorama's middle is on the right of both views.
		if got := view.RGBAAt(int(side*(1+radius*x)/2), int(side*(1+radius*y)/2)); got.R != 255 || x < 0 || y < 0 != p.Down {
			t.Errorf("%+v shows %v toward (%.2f, %.2f)", p, got, x, y)
		}
	}
}
