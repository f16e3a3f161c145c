package photo

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/testenv"
)

var (
	canvas   = image.Rect(0, 0, 128, 64)
	quarters = []color.RGBA{{200, 40, 40, 255}, {40, 200, 40, 255}, {40, 40, 200, 255}, {255, 255, 255, 255}}
)

func quarter(i int) image.Rectangle { return image.Rect(0, 0, 64, 32).Add(image.Pt(i%2*64, i/2*32)) }

// paint draws the first n quarters of the test picture.
func paint(dst draw.Image, n int) image.Image {
	for i, c := range quarters[:n] {
		draw.Draw(dst, quarter(i), image.NewUniform(c), image.Point{}, draw.Src)
	}
	return dst
}

type encoder func(io.Writer, image.Image) error

func encodeJPEG(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }
func encodeGIF(w io.Writer, m image.Image) error  { return gif.Encode(w, m, nil) }
func encodeTIFF(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }

func encoded(t testing.TB, encode encoder, m image.Image) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := encode(&b, m); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// samples returns the test picture in every format and orientation.
func samples(t testing.TB) map[string][]byte {
	palette := color.Palette{color.Transparent, quarters[0], quarters[1], quarters[2]}
	rgb := paint(image.NewRGBA(canvas), 4)
	files := map[string][]byte{
		"baseline.jpg": encoded(t, encodeJPEG, rgb),
		"rgb.png":      encoded(t, png.Encode, rgb),
		"alpha.png":    encoded(t, png.Encode, paint(image.NewNRGBA(canvas), 3)),
		"16-bit.png":   encoded(t, png.Encode, paint(image.NewNRGBA64(canvas), 3)),
		"palette.png":  encoded(t, png.Encode, paint(image.NewPaletted(canvas, palette), 3)),
		"palette.gif":  encoded(t, encodeGIF, paint(image.NewPaletted(canvas, palette), 3)),
		"rgb.bmp":      encoded(t, bmp.Encode, rgb),
		"rgb.tiff":     encoded(t, encodeTIFF, rgb),
	}
	paths, _ := filepath.Glob("testdata/*")
	for _, path := range paths {
		if IsName(path) {
			data, err := ReadBytes(path)
			if err != nil {
				t.Fatal(err)
			}
			files[filepath.Base(path)] = data
		}
	}
	return files
}

func near(a, b color.RGBA) bool {
	within := func(x, y uint8) bool { return max(x, y)-min(x, y) <= 6 }
	return within(a.R, b.R) && within(a.G, b.G) && within(a.B, b.B) && a.A == b.A
}

func TestEveryFormatGivesTheUprightPicture(t *testing.T) {
	for name, data := range samples(t) {
		t.Run(name, func(t *testing.T) {
			got, err := Decode(data)
			if err != nil {
				t.Fatal(err)
			}
			header, err := Inspect(bytes.NewReader(data))
			if err != nil || got.Rect != canvas || got.Stride != 4*128 || header.Width != 128 || header.Height != 64 {
				t.Fatalf("bounds %v, stride %d, header %+v, %v", got.Rect, got.Stride, header, err)
			}
			for i, want := range quarters {
				if c := got.RGBAAt(quarter(i).Min.X+32, quarter(i).Min.Y+16); !near(c, want) {
					t.Errorf("quarter %d is %v, want %v", i, c, want)
				}
			}
		})
	}
}

func TestGreyAndOddSizes(t *testing.T) {
	grey := color.RGBA{90, 90, 90, 255}
	for _, c := range []struct {
		encode  encoder
		picture draw.Image
	}{
		{encodeJPEG, image.NewGray(image.Rect(0, 0, 1, 1))},
		{encodeJPEG, image.NewRGBA(image.Rect(0, 0, 16, 4000))},
		{png.Encode, image.NewGray(image.Rect(0, 0, 9000, 3))},
		{png.Encode, image.NewGray16(image.Rect(0, 0, 5, 7))},
	} {
		bounds := c.picture.Bounds()
		draw.Draw(c.picture, bounds, image.NewUniform(grey), image.Point{}, draw.Src)
		got, err := Decode(encoded(t, c.encode, c.picture))
		if err != nil || got.Rect != bounds || !near(got.RGBAAt(bounds.Dx()-1, bounds.Dy()-1), grey) {
			t.Errorf("%T of %v is misread: %v", c.picture, bounds, err)
		}
	}
}

func TestFortyEightMegapixels(t *testing.T) {
	bounds := image.Rect(0, 0, 8000, 6000)
	got, err := Decode(encoded(t, encodeJPEG, image.NewGray(bounds)))
	if err != nil || got.Rect != bounds {
		t.Fatal(err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	files := samples(t)
	huge := bytes.Clone(files["rgb.bmp"][:100])
	binary.LittleEndian.PutUint32(huge[18:], 20000)
	binary.LittleEndian.PutUint32(huge[22:], 6001)
	type refusal struct {
		data []byte
		kind fault.Kind
		says string
	}
	refusals := []refusal{
		{nil, fault.Malformed, "empty"},
		{[]byte("%PDF-1.7\n"), fault.Unsupported, "PDF"},
		{[]byte{1, 2, 3}, fault.Unsupported, "not a photo"},
		{huge, fault.TooLarge, "120 megapixels"},
		{make([]byte, MaxBytes+1), fault.TooLarge, "100 MB"},
	}
	for _, name := range []string{"baseline.jpg", "progressive.jpg", "rgb.png", "palette.gif", "lossy.webp", "rgb.tiff", "rgb.bmp", "plain.heic", "alpha.avif"} {
		refusals = append(refusals, refusal{files[name][:len(files[name])*3/4], fault.Malformed, "truncated"})
	}
	for name, says := range map[string]string{"narrow.heic": "narrower", "animated.webp": "animation"} {
		data, _ := os.ReadFile("testdata/refused/" + name)
		refusals = append(refusals, refusal{data, fault.Unsupported, says})
	}
	for i, c := range refusals {
		if _, err := Decode(c.data); fault.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.says) {
			t.Errorf("case %d: got %v, want a fault of kind %d that says %q", i, err, c.kind, c.says)
		}
	}
}

func TestReadIgnoresTheExtensionAndNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "=a 🚗.JPG")
	data := samples(t)["rgb.png"]
	for _, size := range []int{len(data), 40} {
		if err := os.WriteFile(path, data[:size], 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := Read(path)
		if whole := size == len(data); whole != (err == nil) || !whole && !strings.Contains(err.Error(), path) {
			t.Errorf("%d of %d bytes: %v", size, len(data), err)
		}
	}
}

func TestMeta(t *testing.T) {
	header, err := InspectFile("testdata/located.jpg")
	if err != nil || header.Position == nil {
		t.Fatalf("%+v, %v", header, err)
	}
	if got := header.Time.Format(time.DateTime); got != "2021-06-05 14:30:15" {
		t.Errorf("time %s", got)
	}
	if p := header.Position; math.Abs(p.Latitude+33.86) > 1e-9 || math.Abs(p.Longitude+70.65) > 1e-9 {
		t.Errorf("position %+v", p)
	}
	if header, err := InspectFile("testdata/turned6.jpg"); err != nil || header.Meta != (Meta{}) {
		t.Errorf("without time and place: %+v, %v", header.Meta, err)
	}
}

func TestIsName(t *testing.T) {
	for name, want := range map[string]bool{
		"a.JPG": true, "dir/b.Heic": true, "dir/._a.jpg": false, "Thumbs.db": false, "a.jpg.txt": false, "png": false,
	} {
		if IsName(name) != want {
			t.Errorf("IsName(%q) = %v", name, !want)
		}
	}
}

func FuzzHEIFOrientation(f *testing.F) {
	f.Add(samples(f)["turned5.avif"])
	f.Fuzz(func(t *testing.T, data []byte) {
		if o, _ := heifOrientation(bytes.NewReader(data)); o.turns < 0 || o.turns > 3 {
			t.Errorf("%d turns", o.turns)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	path := testenv.Shared(b, "data/kitti/val/image_2/000000_10.jpg")
	for b.Loop() {
		if _, err := Read(path); err != nil {
			b.Fatal(err)
		}
	}
}

func TestTimesKeepTheirClockAndAVoidFixIsNoPosition(t *testing.T) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = time.FixedZone("elsewhere", 5*3600)
	for name, want := range map[string]string{"offset.jpg": "2021-03-28 02:30:00+01:00 &{52 13}", "void.jpg": "2021-03-28 02:30:00 <nil>"} {
		header, err := InspectFile("testdata/" + name)
		if got := fmt.Sprint(header.Clock(), " ", header.Position); err != nil || got != want || header.Time.Location() != time.UTC {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestAHEICOfAnOddSize(t *testing.T) {
	got, err := Read("testdata/odd-size.bin")
	if err != nil || got.Rect.Size() != image.Pt(131, 67) {
		t.Fatal(err)
	}
}

func TestAFrameOfMotionJPEGNeedsNoTables(t *testing.T) {
	whole := samples(t)["baseline.jpg"]
	want, _ := Decode(whole)
	if got, err := Decode(bytes.Replace(whole, standardTables(), nil, 1)); err != nil || !bytes.Equal(got.Pix, want.Pix) {
		t.Error(err)
	}
}

func TestARareTIFFIsNotCalledDamaged(t *testing.T) {
	file := samples(t)["rgb.tiff"]
	for _, data := range [][]byte{
		append([]byte("II+\x00\x08\x00\x00\x00"), file[8:]...),
		bytes.Replace(file, []byte("\x52\x01\x03\x00\x01\x00\x00\x00\x01"), []byte("\x52\x01\x03\x00\x01\x00\x00\x00\x00"), 1), // a fourth band
		bytes.Replace(file, []byte("\x28\x01\x03\x00\x01\x00\x00\x00\x02"), []byte("\x1c\x01\x03\x00\x01\x00\x00\x00\x02"), 1), // planes
	} {
		if _, err := Decode(data); !strings.Contains(fmt.Sprint(err), "this kind of TIFF") {
			t.Error(err)
		}
	}
}
