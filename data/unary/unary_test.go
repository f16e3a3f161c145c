package unary

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"streetcut/data/npy"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// array returns a .npy file whose values come from their index. Without at, it is only the header.
func array(descr string, fortran bool, shape []int, at func(index []int) float64) []byte {
	dims := strings.ReplaceAll(formatShape(shape), "×", ", ")
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, map[bool]string{true: "True", false: "False"}[fortran], dims)
	file := append(binary.LittleEndian.AppendUint16([]byte(npy.Magic+"\x01\x00"), uint16(len(header))), header...)
	order := map[byte]binary.AppendByteOrder{'<': binary.LittleEndian, '>': binary.BigEndian}[descr[0]]
	for index := make([]int, len(shape)); at != nil; {
		v := at(index)
		switch descr[2] {
		case '2':
			file = order.AppendUint16(file, float16.Fromfloat32(float32(v)).Bits())
		case '4':
			file = order.AppendUint32(file, math.Float32bits(float32(v)))
		default:
			file = order.AppendUint64(file, math.Float64bits(v))
		}
		for step := 0; ; step++ {
			if step == len(shape) {
				return file
			}
			axis := len(shape) - 1 - step
			if fortran {
				axis = step
			}
			if index[axis] = (index[axis] + 1) % shape[axis]; index[axis] != 0 {
				break
			}
		}
	}
	return file
}

// pixels returns the 1×W×L array with these values.
func pixels(values ...[]float64) []byte {
	return array("<f4", false, []int{1, len(values), len(values[0])}, func(i []int) float64 { return values[i[1]][i[2]] })
}

// sized is a photo without pixels.
func sized(w, h int) *image.RGBA { return &image.RGBA{Rect: image.Rect(0, 0, w, h)} }

func read(t *testing.T, file []byte, w, h int, options Options) *Unary {
	t.Helper()
	u, err := Read(bytes.NewReader(file), sized(w, h), options)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// expect compares the energies of every pixel and label with want.
func expect(t *testing.T, u *Unary, w, h, labels int, tolerance float64, want func(x, y, l int) float64) {
	t.Helper()
	s := u.Energies
	if s.W != w || s.H != h || s.L != labels || len(u.Values) != labels || len(u.Colors) != labels {
		t.Fatalf("got %d×%d with %d labels", s.W, s.H, s.L)
	}
	for i := range w * h * labels {
		x, y, l := i%w, i/w%h, i/w/h
		got := float64(s.Data[s.Index(x, y, l)])
		if near := math.Abs(got-want(x, y, l)) <= tolerance; !near {
			t.Fatalf("label %d at (%d, %d) has the energy %v, want %v", l, x, y, got, want(x, y, l))
		}
	}
}

func probability(x, y, l int) float64 { return float64(1+(x*7+y*3+l)%3) / 6 }
func energy(x, y, l int) float64      { return -math.Log(probability(x, y, l)) }

func TestEveryLayoutTypeAndOrderGivesTheSameEnergies(t *testing.T) {
	const w, h = 70, 67
	for _, shape := range [][]int{{h, w, 3}, {3, h, w}, {1, h, w, 3}, {1, 3, h, w}} {
		for _, descr := range []string{"<f2", ">f2", "<f4", ">f4", "<f8", ">f8"} {
			for _, fortran := range []bool{false, true} {
				t.Run(fmt.Sprint(shape, descr, fortran), func(t *testing.T) {
					file := array(descr, fortran, shape, func(i []int) float64 {
						return probability(i[slices.Index(shape, w)], i[slices.Index(shape, h)], i[slices.Index(shape, 3)])
					})
					expect(t, read(t, file, w, h, Options{}), w, h, 3, 1e-3, energy)
				})
			}
		}
	}
}

func TestKinds(t *testing.T) {
	for _, c := range []struct {
		kind Kind
		from func(p float64) float64
	}{
		{"", func(p float64) float64 { return 1.015 * p }},
		{Probabilities, func(p float64) float64 { return 255 * p }},
		{Logits, func(p float64) float64 { return math.Log(p) + 100 }},
		{Energies, func(p float64) float64 { return -math.Log(p) }},
	} {
		file := array("<f4", false, []int{4, 5, 3}, func(i []int) float64 { return c.from(probability(i[1], i[0], i[2])) })
		expect(t, read(t, file, 5, 4, Options{Kind: c.kind}), 5, 4, 3, 1e-4, energy)
	}
}

func TestLayoutSettlesACube(t *testing.T) {
	file := array("<f4", false, []int{3, 3, 3}, func(i []int) float64 { return energy(i[2], i[1], i[0]) })
	expect(t, read(t, file, 3, 3, Options{Kind: Energies, Layout: LabelsFirst}), 3, 3, 3, 1e-6, energy)
}

func TestASmallerArrayIsResizedBilinearly(t *testing.T) {
	file := array("<f4", false, []int{2, 6, 10}, func(i []int) float64 { return float64(100*i[0] + 10*i[1] + i[2]) })
	source := func(i, from, to int) float64 {
		return min(max((float64(i)+0.5)*float64(from)/float64(to)-0.5, 0), float64(from-1))
	}
	expect(t, read(t, file, 75, 41, Options{Kind: Energies}), 75, 41, 2, 1e-4, func(x, y, l int) float64 {
		return 100*float64(l) + 10*source(y, 6, 41) + source(x, 10, 75)
	})
}

func TestOneChannelIsTheSecondOfTwoLabels(t *testing.T) {
	want := func(_, _, l int) float64 { return -math.Log([]float64{0.2, 0.8}[l]) }
	for _, shape := range [][]int{{4, 5}, {4, 5, 1}, {1, 4, 5}, {1, 1, 4, 5}} {
		for kind, value := range map[Kind]float64{"": 0.8, Logits: math.Log(4)} {
			file := array("<f8", len(shape) == 2, shape, func([]int) float64 { return value })
			expect(t, read(t, file, 5, 4, Options{Kind: kind}), 5, 4, 2, 1e-5, want)
		}
	}
}

func TestNoInfinityGetsThrough(t *testing.T) {
	for kind, values := range map[Kind][]float64{"": {1, 0}, Probabilities: {math.Inf(1), 0}, Logits: {0, math.Inf(-1)}, Energies: {0, math.Inf(1)}} {
		s := read(t, pixels(values), 1, 1, Options{Kind: kind, Layout: LabelsLast}).Energies
		if low, high := s.Data[s.Index(0, 0, 0)], s.Data[s.Index(0, 0, 1)]; math.Abs(float64(low)) > 1e-6 || high < 18 || slices.Max(s.Data) > largest {
			t.Errorf("%q: energies %v and %v", kind, low, high)
		}
	}
}

func encode(t testing.TB, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func grey(t testing.TB, values ...uint8) []byte {
	return encode(t, &image.Gray{Pix: values, Stride: len(values), Rect: image.Rect(0, 0, len(values), 1)})
}

func TestRefusalsNameTheCause(t *testing.T) {
	half := func([]int) float64 { return 0.5 }
	nan := func(i []int) float64 { return math.Sqrt(float64(2 - i[0]*i[1])) }
	gradient := image.NewGray(image.Rect(0, 0, 16, 16))
	for i := range gradient.Pix {
		gradient.Pix[i] = uint8(i)
	}
	for _, c := range []struct {
		file    []byte
		w, h    int
		options Options
		kind    fault.Kind
		says    string
	}{
		{array("<f4", false, []int{2, 2, 2}, half), 2, 2, Options{}, fault.Malformed, "--layout"},
		{array("<f4", false, []int{90, 40, 2}, nil), 90, 40, Options{}, fault.Malformed, "90×40×2, but the photo is 40×90 (height × width): width and height seem to be swapped"},
		{array("<f4", false, []int{20, 20, 2}, nil), 90, 40, Options{}, fault.Malformed, "same aspect"},
		{array("<f4", false, []int{2, 4, 5, 2}, nil), 5, 4, Options{}, fault.Malformed, "for one photo"},
		{array("<f4", false, []int{4, 5, 0}, nil), 5, 4, Options{}, fault.Malformed, "empty"},
		{array("<f4", false, []int{4, 5, 3}, half), 5, 4, Options{}, fault.Malformed, "ambiguous"},
		{pixels([]float64{1.5, -0.5}), 1, 1, Options{Layout: LabelsLast}, fault.Malformed, "--unary-kind"},
		{pixels([]float64{1.5, -0.5}), 1, 1, Options{Layout: LabelsLast, Kind: Probabilities}, fault.Malformed, "not probabilities"},
		{array("<f4", false, []int{4, 5}, half), 5, 4, Options{Kind: Energies}, fault.Malformed, "two or more"},
		{array("<f4", false, []int{4, 5, 2}, nan), 5, 4, Options{Kind: Logits}, fault.Malformed, "NaN, first at index [1 3 0]"},
		{array("<f4", true, []int{4, 5, 2}, nan), 5, 4, Options{Kind: Logits}, fault.Malformed, "NaN, first at index [3 1 0]"},
		{array("<f4", false, []int{4, 5, 2}, half)[:150], 5, 4, Options{}, fault.Malformed, "truncated"},
		{array("<c8", false, []int{4, 5}, nil), 5, 4, Options{}, fault.Unsupported, "float32"},
		{array("<f4", false, []int{4, 5, 256}, nil), 5, 4, Options{}, fault.TooLarge, "limit is 255"},
		{array("<f2", false, []int{30, 40, 150}, nil), 8000, 6000, Options{}, fault.TooLarge, "pixels × labels"},
		{[]byte("PK\x03\x04...."), 5, 4, Options{}, fault.Malformed, "damaged"},
		{[]byte("0.5,0.5\n"), 5, 4, Options{}, fault.Unsupported, "neither"},
		{nil, 5, 4, Options{}, fault.Malformed, "empty"},
		{encode(t, gradient), 16, 16, Options{}, fault.TooLarge, "256 labels"},
		{grey(t, 0, 1, 1), 1, 3, Options{}, fault.Malformed, "swapped"},
		{grey(t, 0, 0), 2, 1, Options{Unknown: "0"}, fault.Malformed, "every pixel"},
		{grey(t, 0, 1), 2, 1, Options{Unknown: "black"}, fault.Malformed, "--unknown"},
		{grey(t, 0, 1), 2, 1, Options{Confidence: 70}, fault.Malformed, "--confidence"},
	} {
		_, err := Read(bytes.NewReader(c.file), sized(c.w, c.h), c.options)
		if fault.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want a fault of kind %d that says %q", err, c.kind, c.says)
		}
	}
}

func TestAMaskKeepsItsValuesAndPalette(t *testing.T) {
	bounds := image.Rect(0, 0, 2, 1)
	red, blue := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 0, 255, 255}
	for _, picture := range []image.Image{
		&image.Gray{Pix: []uint8{1, 0}, Stride: 2, Rect: bounds},
		&image.Gray{Pix: []uint8{255, 0}, Stride: 2, Rect: bounds},
		&image.Gray16{Pix: []uint8{3, 232, 0, 7}, Stride: 4, Rect: bounds},
		&image.Paletted{Pix: []uint8{3, 1}, Stride: 2, Rect: bounds, Palette: color.Palette{color.Black, red, color.White, blue}},
		&image.RGBA{Pix: []uint8{255, 0, 0, 255, 0, 0, 255, 255}, Stride: 8, Rect: bounds},
	} {
		u := read(t, encode(t, picture), 2, 1, Options{})
		expect(t, u, 2, 1, 2, 1e-6, func(x, _, l int) float64 { return -math.Log([]float64{0.3, 0.7}[x^l]) })
		out := u.Picture(scene.LabelMap{W: 2, H: 1, Pix: []uint8{1, 0}})
		for x := range 2 {
			if got, want := color.RGBA64Model.Convert(out.At(x, 0)), color.RGBA64Model.Convert(picture.At(x, 0)); got != want {
				t.Errorf("%T: pixel %d is %v, want %v", picture, x, got, want)
			}
		}
		if again := read(t, encode(t, out), 2, 1, Options{}); !u.Values[0].IsColour() && !slices.Equal(again.Values, u.Values) {
			t.Errorf("%T: the values %v came back as %v", picture, u.Values, again.Values)
		}
	}
}

func TestUnknownAndConfidence(t *testing.T) {
	u := read(t, grey(t, 0, 4, 5, 9), 4, 1, Options{Unknown: "0", Confidence: 0.9})
	expect(t, u, 4, 1, 3, 1e-5, func(x, _, l int) float64 {
		if x == 0 {
			return math.Log(3)
		}
		return -math.Log(map[bool]float64{true: 0.9, false: 0.05}[x == l+1])
	})
}

func TestAConfidenceThatWouldInvertAMaskIsRefused(t *testing.T) {
	_, err := Read(bytes.NewReader(grey(t, 0, 1)), sized(2, 1), Options{Confidence: 0.4})
	sure.Refused(t, err, "above 0.5")
	if got := read(t, grey(t, 0, 1, 2), 3, 1, Options{Confidence: 0.4}).Energies.ArgMin().Pix; !bytes.Equal(got, []uint8{0, 1, 2}) {
		t.Errorf("three labels became %v", got)
	}
}

func TestAMaskOfOneValueGivesItBack(t *testing.T) {
	out := read(t, grey(t, 7, 7), 2, 1, Options{}).Picture(scene.LabelMap{W: 2, H: 1, Pix: []uint8{0, 1}})
	if got := out.(*image.Paletted).Pix; !bytes.Equal(got, []uint8{7, 7}) {
		t.Errorf("got %v", got)
	}
}

func TestTruthTakesTheSameLabels(t *testing.T) {
	rough := read(t, grey(t, 0, 4, 9, 9), 4, 1, Options{Unknown: "0"}).Legend
	white := read(t, grey(t, 0, 255), 2, 1, Options{}).Legend
	for _, c := range []struct {
		legend      Legend
		truth, want []uint8
	}{
		{rough, []uint8{9, 4, 0, 6}, []uint8{1, 0, scene.Void, 2}},
		{Numbered(render.Palette(3)), []uint8{2, 0, 255, 1}, []uint8{2, 0, scene.Void, 1}},
		{Numbered(render.Palette(2)), []uint8{0, 255, 255, 0}, []uint8{0, 1, 1, 0}},
		{white, []uint8{0, 1, 1, 0}, []uint8{0, 1, 1, 0}},
		{white, []uint8{0, 1, 255, 0}, []uint8{0, 1, scene.Void, 0}},
		{white, []uint8{255, 255, 255, 255}, []uint8{1, 1, 1, 1}},
		{Numbered(render.Palette(19)), []uint8{7, 26, 4, 1}, []uint8{0, 13, scene.Void, scene.Void}},
		{Numbered(render.Palette(20)), []uint8{7, 18, 255, 1}, []uint8{7, 18, scene.Void, 1}},
	} {
		got, err := c.legend.ReadTruth(bytes.NewReader(grey(t, c.truth...)), image.Pt(4, 1))
		if err != nil || !reflect.DeepEqual(got.Pix, c.want) {
			t.Errorf("%v gives %v, %v; want %v", c.truth, got.Pix, err, c.want)
		}
	}
}

func TestReadsWhatNumPyWrites(t *testing.T) {
	dir := t.TempDir()
	testenv.Python(t, `
import sys, numpy as np
l, y, x = np.indices((3, 4, 5))
p = (1 + (x*7 + y*3 + l) % 3) / 6
np.save(sys.argv[1] + "/1.npy", np.asfortranarray(p[None].astype(">f2")))
np.save(sys.argv[1] + "/2.npy", p.transpose(1, 2, 0))
with open(sys.argv[1] + "/3.npy", "wb") as f:
    np.lib.format.write_array(f, p.astype("f4"), (3, 0))
np.savez_compressed(sys.argv[1] + "/4.npz", scores=p)
np.save(sys.argv[1] + "/5.npy", np.asfortranarray(p.reshape(3, -1)))
np.save(sys.argv[1] + "/6.npy", p.reshape(3, -1).T.copy())
`, dir)
	for _, name := range []string{"/1.npy", "/2.npy", "/3.npy", "/4.npz", "/5.npy", "/6.npy"} {
		u, err := Read(bytes.NewReader(sure.Get(os.ReadFile(dir+name))), sized(5, 4), Options{})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, u, 5, 4, 3, 1e-3, energy)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(array("<f4", false, []int{4, 5, 2}, func([]int) float64 { return 0.5 }))
	f.Add(array(">f2", true, []int{1, 3, 2, 3}, func([]int) float64 { return 0.33 }))
	f.Fuzz(func(t *testing.T, file []byte) {
		for _, kind := range []Kind{"", Probabilities, Logits, Energies} {
			u, err := Read(bytes.NewReader(file), sized(5, 4), Options{Kind: kind})
			if err != nil && fault.KindOf(err) == fault.None {
				t.Errorf("%v is no fault", err)
			}
			if err == nil && slices.ContainsFunc(u.Energies.Data, func(e float32) bool { return math.IsNaN(float64(e * 0)) }) {
				t.Error("an energy is not finite")
			}
		}
	})
}

// repeating is an endless stream of one buffer.
type repeating []byte

func (r repeating) Read(p []byte) (int, error) { return copy(p[:len(p)&^3], r), nil }

// streamed is a source that can only be read in order, as a pipe is.
type streamed struct {
	io.Reader
	io.Seeker
	io.ReaderAt
}

func BenchmarkGigabyte(b *testing.B) {
	const w, h, labels = 2048, 1024, 128
	values := repeating(bytes.Repeat(binary.LittleEndian.AppendUint32(nil, math.Float32bits(1.0/labels)), 1<<18))
	for _, shape := range [][]int{{h, w, labels}, {labels, h, w}} {
		for _, kind := range []Kind{Probabilities, Logits, Energies} {
			b.Run(fmt.Sprint(formatShape(shape), "/", kind), func(b *testing.B) {
				b.SetBytes(4 * w * h * labels)
				header := append(array("<f4", false, shape, nil), values[:4]...)
				for b.Loop() {
					u, err := Read(streamed{Reader: io.MultiReader(bytes.NewReader(header), values)}, sized(w, h), Options{Kind: kind})
					if err != nil {
						b.Fatal(err)
					}
					u.Energies.Release()
				}
			})
		}
	}
}

func TestASaliencyMapIsAProbability(t *testing.T) {
	levels := make([]uint8, 200)
	for x := range levels {
		levels[x] = uint8(min(max(4*(x-70), 0), 255))
	}
	u := read(t, grey(t, levels...), 200, 1, Options{Graded: true})
	expect(t, u, 200, 1, 2, 1e-3, func(x, _, l int) float64 { return -math.Log(math.Abs(float64(1-l) - (float64(levels[x])+0.5)/256)) })
}
