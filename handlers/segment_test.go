package handlers_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"io"
	"maps"
	"math"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/data/photo"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

func boxOf(r image.Rectangle) [4]int { return [4]int{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

func classAt(labels image.Image, p image.Point) string {
	return classes[labels.(*image.Paletted).ColorIndexAt(p.X, p.Y)].Name
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func TestSegmentAnswersWithTheResultAndItsFiles(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	if len(s.Instances) != 2 || s.Instances[0].Class != "car" || math.Abs(s.Shares["sky"]-200*40/(240*120.)) > 0.002 {
		t.Fatalf("%+v", s.Result)
	}
	owners := a.get(s.Links["instances"]).picture().(*image.Gray16)
	for _, car := range []image.Rectangle{redCar, yellowCar} {
		found := s.Instances[owners.Gray16At(middle(car).X, middle(car).Y).Y-1]
		cutout := a.get(fmt.Sprint(s.api(), "/instances/", found.ID)).picture()
		if found.Box != boxOf(car) || cutout.Bounds().Size() != car.Size() || color.RGBAModel.Convert(cutout.At(9, 9)) != toyStreet(1).At(car.Min.X, car.Min.Y) {
			t.Errorf("the car at %v is %+v, cut out as %v", car, found, cutout.Bounds())
		}
	}
	if got := classAt(a.get(s.Links["classes"]).picture(), middle(redCar)); got != "car" {
		t.Errorf("the car's class is %s", got)
	}
	if got := decoded[export.Result](a.get(s.Links["json"])); !reflect.DeepEqual(got, s.Result) {
		t.Errorf("the file has %+v", got)
	}
	for link, want := range map[string][]string{
		"zip":        {"street.classes.png", "street.instances.png", "street.json", "street.overlay.jpg", "summary.csv"},
		"cityscapes": {"street.masks/1.png", "street.masks/2.png", "street.png", "street.txt", "summary.csv"},
	} {
		if got := slices.Sorted(maps.Keys(unzipped(a.get(s.Links[link])))); !slices.Equal(got, want) {
			t.Errorf("%s has %v", link, got)
		}
	}
	a.get(s.api()+"/instances/3").refused(404, "no instance")
	a.get(s.api()+"/files/photo").refused(404, "no file")
	a.get("/api/v1/photos/drafts").refused(404, "does not exist")

	street := field{"photo", "a.png", pngOf(t, toyStreet(1))}
	if one := decoded[segmented](a.send("POST", "/api/v1/segment", street, field{"instances", "", []byte("1")})); len(one.Instances) != 1 {
		t.Errorf("asked for one instance, got %d", len(one.Instances))
	}
	a.send("POST", "/api/v1/segment?model=none", street).refused(404, "model")
	a.send("POST", "/api/v1/segment?instances=-1", street).refused(400, "whole number")
	a.send("POST", "/api/v1/segment", street, street).refused(400, "batches")
	a.send("POST", "/api/v1/segment", field{"image", "a.png", nil}).refused(400, `"image"`)
	a.post("/api/v1/segment", "{}").refused(400, `"photo"`)
}

func unzipped(r answer) map[string][]byte {
	r.t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(r.ok()), int64(len(r.body)))
	sure.OK(r.t, err)
	files := map[string][]byte{}
	for _, file := range archive.File {
		content, err := file.Open()
		sure.OK(r.t, err)
		files[file.Name], err = io.ReadAll(content)
		sure.OK(r.t, err)
	}
	return files
}

func TestPycocotoolsReadsThePhotosMasks(t *testing.T) {
	a := startToy(t)
	path := saved(t, "coco.json", a.get(a.segment(toyStreet(1)).Links["coco"]).ok())
	out := testenv.Python(t, `import sys, pycocotools.coco
c = pycocotools.coco.COCO(sys.argv[1])
print([int(c.annToMask(a).sum()) == a["area"] for a in c.anns.values()])`, path)
	if !bytes.Contains(out, []byte("[True, True]")) {
		t.Errorf("%s", out)
	}
}

const photoSamples = "../data/photo/testdata"

// formats returns a picture of 128 × 64 pixels in every format and orientation. Upright, its quarters
// are red, green, blue and white.
func formats(t *testing.T) map[string][]byte {
	paint := func(dst draw.Image, colours ...color.RGBA) image.Image {
		for i, c := range colours {
			draw.Draw(dst, image.Rect(0, 0, 64, 32).Add(image.Pt(i%2*64, i/2*32)), image.NewUniform(c), image.Point{}, draw.Src)
		}
		return dst
	}
	size := image.Rect(0, 0, 128, 64)
	rgb, files := paint(image.NewRGBA(size), red, green, blue, white), map[string][]byte{
		"alpha.png":   pngOf(t, paint(image.NewNRGBA(size), red, green, blue)),
		"16-bit.PNG":  pngOf(t, paint(image.NewNRGBA64(size), red, green, blue)),
		"palette.jpg": pngOf(t, paint(image.NewPaletted(size, palette.WebSafe), red, green, blue, white)),
	}
	for name, encode := range map[string]func(io.Writer) error{
		"baseline.JPEG": func(w io.Writer) error { return jpeg.Encode(w, rgb, nil) },
		"a.gif":         func(w io.Writer) error { return gif.Encode(w, rgb, &gif.Options{Drawer: draw.Src}) },
		"a.bmp":         func(w io.Writer) error { return bmp.Encode(w, rgb) },
		"a.tif":         func(w io.Writer) error { return tiff.Encode(w, rgb, nil) },
	} {
		var file bytes.Buffer
		sure.OK(t, encode(&file))
		files[name] = file.Bytes()
	}
	paths, _ := filepath.Glob(photoSamples + "/*")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !photo.IsName(path) }) {
		data, err := os.ReadFile(path)
		sure.OK(t, err)
		files[filepath.Base(path)] = data
	}
	return files
}

func TestEveryFormatAndOrientationGivesUprightMasks(t *testing.T) {
	a := startToy(t)
	for name, data := range formats(t) {
		s := decoded[segmented](a.upload(name, data))
		labels := a.get(s.Links["classes"]).picture()
		got := []string{classAt(labels, image.Pt(32, 16)), classAt(labels, image.Pt(96, 16)), classAt(labels, image.Pt(32, 48)), classAt(labels, image.Pt(96, 48))}
		if !slices.Equal(got, []string{"car", "vegetation", "sky", "road"}) || labels.Bounds().Dx() != 128 || s.Width != 128 || s.Height != 64 {
			t.Errorf("%s: %v in %v", name, got, labels.Bounds())
		}
	}
}

func TestExportsCarryNoEXIFButTheSummarysColumns(t *testing.T) {
	a := startToy(t)
	s := decoded[segmented](a.upload("located.jpg", formats(t)["located.jpg"]))
	files := unzipped(a.get(s.Links["zip"]))
	files["preview"] = a.get(s.api() + "/view/preview.jpg").ok()
	for name, data := range files {
		if bytes.Contains(bytes.ToLower(data), []byte("exif")) || bytes.Contains(data, []byte("-33.86")) != (name == "summary.csv") {
			t.Errorf("%s: %.200q", name, data)
		}
	}
}

// oddSizes are grey, and so have no car.
var oddSizes = []image.Point{{1, 1}, {16, 4000}, {9000, 30}}

func greyPNG(t *testing.T, size image.Point) []byte {
	return pngOf(t, &image.Gray{Pix: bytes.Repeat([]byte{250}, size.X*size.Y), Stride: size.X, Rect: image.Rectangle{Max: size}})
}

func TestOddSizesWithoutCars(t *testing.T) {
	a := startToy(t)
	for _, size := range oddSizes {
		r := a.upload("grey.png", greyPNG(t, size))
		s := decoded[segmented](r)
		if got := a.get(s.Links["overlay"]).picture().Bounds().Size(); got != size || !bytes.Contains(r.body, []byte(`"instances":[]`)) {
			t.Errorf("%v: an overlay of %v, and %s", size, got, r.body)
		}
	}
}

func TestALargePhotoGetsSharpMasksAtItsOwnSize(t *testing.T) {
	const scale = 15 // 6.5 megapixels
	a := startToy(t)
	s := a.segment(toyStreet(scale))
	car := image.Rectangle{redCar.Min.Mul(scale), redCar.Max.Mul(scale)}
	labels := a.get(s.Links["classes"]).picture()
	if labels.Bounds().Dx() != 240*scale || len(s.Instances) != 2 {
		t.Fatalf("%v with %+v", labels.Bounds(), s.Instances)
	}
	edge := image.Pt(car.Min.X, middle(car).Y)
	if outside, inside := classAt(labels, edge.Sub(image.Pt(2, 0))), classAt(labels, edge.Add(image.Pt(1, 0))); outside == "car" || inside != "car" {
		t.Errorf("at the car's edge, %s meets %s", outside, inside)
	}
	box := fmt.Sprintf("?box=%d,%d,40,20&size=20,10", edge.X-20, edge.Y)
	_, planes := unpack(a.get(s.api() + "/view/detail" + box).ok())
	if picture := a.get(s.api() + "/view/detail.jpg" + box).picture(); picture.Bounds().Dx() != 20 || planes[1][8] != 0 || planes[1][11] == 0 {
		t.Errorf("a detail of %v, with the instances %v", picture.Bounds(), planes[1][:20])
	}
	for _, query := range []string{"box=0,0,9999,1&size=1,1", "box=0,0,9,9&size=5000,1", "box=5,5,-2,-2&size=1,1", ""} {
		a.get(s.api()+"/view/detail?"+query).refused(400, "within the photo")
	}
}

type badFile struct {
	name   string
	data   []byte
	status int
	says   string
}

func badFiles(t *testing.T) []badFile {
	files := formats(t)
	huge := bytes.Clone(files["a.bmp"][:100])
	binary.LittleEndian.PutUint32(huge[18:], 20000)
	binary.LittleEndian.PutUint32(huge[22:], 6001)
	return []badFile{
		{"empty.jpg", nil, 400, "empty.jpg: the file is empty"},
		{"paper.jpg", []byte("%PDF-1.7\n"), 415, "paper.jpg: the file is a PDF"},
		{"cut.jpg", files["baseline.JPEG"][:len(files["baseline.JPEG"])-60], 400, "truncated"},
		{"huge.bmp", huge, 413, "120 megapixels"},
		{"tall.png", greyPNG(t, image.Pt(1, 12_000_000)), 413, "tall.png: the picture has 1×12000000 pixels, and the limit for a side"},
		{"heavy.jpg", make([]byte, photo.MaxBytes+1), 413, "100 M"},
	}
}

func TestRefusalsNameTheCauseAndLeaveNothing(t *testing.T) {
	a := startToy(t)
	for _, bad := range badFiles(t) {
		a.upload(bad.name, bad.data).refused(bad.status, bad.says)
	}
	contentType, body := form(field{"photo", "a.png", pngOf(t, toyStreet(1))})
	a.do("POST", "/api/v1/segment", contentType, io.LimitReader(body, 300)).refused(400, "cut off")
	if left := a.stored(); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

var oddNames = []string{`<script>alert(1)<\script>.png`, `=1+1 "it's" 🚗.png`, `..\..\up.png`, "...png"}

func TestNamesStayText(t *testing.T) {
	a := startToy(t)
	street := pngOf(t, toyStreet(1))
	for _, name := range append(oddNames, "../../up.png") {
		s := decoded[segmented](a.upload(name, street))
		r := a.get(s.Links["zip"])
		_, offered, err := mime.ParseMediaType(r.header.Get("Content-Disposition"))
		sure.OK(t, err)
		files := unzipped(r)
		for _, file := range append(slices.Collect(maps.Keys(files)), offered["filename"]) {
			if strings.ContainsAny(file, `/\<"`) || strings.HasPrefix(file, ".") {
				t.Errorf("%q is exported as %q", name, file)
			}
		}
		if s.Name != filepath.Base(name) || bytes.Contains(files["summary.csv"], []byte("\n\"=")) {
			t.Errorf("%q is called %q, in %s", name, s.Name, files["summary.csv"])
		}
		if pages := append(a.get(s.Links["page"]).ok(), a.get("/photos").ok()...); bytes.Contains(pages, []byte("<script>alert")) {
			t.Errorf("%q is markup", name)
		}
	}
}

type history struct {
	Photos       []struct{ ID, Error string }
	Pages, Total int
}

func TestHistoryOutlivesTheServerUntilItIsDeleted(t *testing.T) {
	first := startToy(t)
	var ids []string
	for range 50 {
		ids = append(ids, decoded[segmented](first.upload("dot.png", greyPNG(t, image.Pt(8, 8)))).ID)
	}
	a := start(t, &home.Home{Dir: first.Engine.Home.Dir}).withToy()
	newest, oldest := decoded[history](a.get("/api/v1/photos")), decoded[history](a.get("/api/v1/photos?page=2"))
	if newest.Total != 50 || newest.Pages != 2 || newest.Photos[0].ID != ids[49] || len(oldest.Photos) != 2 || oldest.Photos[1].ID != ids[0] {
		t.Fatalf("%+v, then %+v", newest, oldest)
	}
	if _, done, _ := a.solve("/api/v1/photos/" + ids[0] + "/solve"); !done.Done {
		t.Errorf("after a restart: %+v", done)
	}

	a.damageRecord(ids[49])
	if h := decoded[history](a.get("/api/v1/photos")); !strings.Contains(h.Photos[0].Error, "damaged") || h.Photos[1].Error != "" {
		t.Errorf("%+v", h.Photos[:2])
	}
	for _, id := range ids {
		a.do(http.MethodDelete, "/api/v1/photos/"+id, "", nil).ok()
	}
	first.get("/api/v1/photos/"+ids[0]).refused(404, "deleted")
	if page := a.get("/photos?page=2").ok(); len(a.stored()) > 0 || !bytes.Contains(page, []byte("No photos yet")) {
		t.Errorf("left %v", a.stored())
	}
}
