package handlers_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"image"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"streetcut/app/refine"
	"streetcut/data/home"
	"streetcut/data/npy"
	"streetcut/data/unary"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/testenv/sure"
)

// message is any of the JSON that a solve's socket sends.
type message struct {
	Iteration, Iterations, Status int
	Objective, Gap, Step, Seconds float64
	Energy                        float64
	Bound, MIoU                   *float64
	IoU                           map[string]float64
	Done                          bool
	Error                         string
}

func (a *site) dial(path string) *websocket.Conn {
	a.t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(a.url, "http")+path, nil)
	sure.OK(a.t, err)
	sure.OK(a.t, response.Body.Close())
	return conn
}

// solve follows a socket to its end.
func (a *site) solve(path string) (iterations []message, last message, frames [][]byte) {
	a.t.Helper()
	conn := a.dial(path)
	defer func() { _ = conn.Close() }()
	for {
		kind, data, err := conn.ReadMessage()
		if websocket.IsCloseError(err, websocket.CloseNormalClosure) {
			return iterations[:len(iterations)-1], iterations[len(iterations)-1], frames
		}
		sure.OK(a.t, err)
		if kind == websocket.BinaryMessage {
			frames = append(frames, data)
			continue
		}
		iterations = append(iterations, message{})
		sure.OK(a.t, json.Unmarshal(data, &iterations[len(iterations)-1]))
	}
}

func unpack(frame []byte) (number int, planes [][]uint16) {
	le := binary.LittleEndian
	var values []uint16
	for run := range slices.Chunk(frame[12:], 4) {
		values = append(values, slices.Repeat([]uint16{le.Uint16(run)}, int(le.Uint16(run[2:])))...)
	}
	return int(le.Uint32(frame)), slices.Collect(slices.Chunk(values, int(le.Uint32(frame[4:])*le.Uint32(frame[8:]))))
}

func TestTheSocketSendsEachIterationAndThenTheOutcome(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	for _, solver := range []string{"convex", "nonconvex", "convex-loose", "meanfield"} {
		iterations, done, frames := a.solve(s.Links["solve"] + "?solver=" + solver)
		if len(iterations) < 2 || !done.Done || done.Iterations != len(iterations)-1 || frames != nil {
			t.Fatalf("%s: %d iterations, %d frames, then %+v", solver, len(iterations), len(frames), done)
		}
		if convex := strings.HasPrefix(solver, "convex"); convex != (done.Bound != nil) || convex && *done.Bound > done.Energy {
			t.Errorf("%s: the bound is %v for the energy %v", solver, done.Bound, done.Energy)
		}
		if first, last := iterations[0], iterations[done.Iterations]; last.Iteration != done.Iterations || last.Objective >= first.Objective || last.Seconds <= first.Seconds {
			t.Errorf("%s goes from %+v to %+v", solver, first, last)
		}
	}

	iterations, done, frames := a.solve(s.Links["solve"] + "?solver=convex&step=0.01&iterations=201&preview=certainty&rounded=true")
	number, planes := unpack(frames[len(frames)-1])
	labels := a.get(s.api() + "/crf?solver=convex&step=0.01&iterations=201&output=labels").picture().(*image.Paletted)
	if len(frames) > 130 || number != 201 || !slices.EqualFunc(planes[0], labels.Pix, func(a uint16, b uint8) bool { return a == uint16(b) }) {
		t.Errorf("the last of %d frames, of iteration %d, is not the result", len(frames), number)
	}
	if iterations[201].Energy != done.Energy || slices.Min(planes[1]) == 255 {
		t.Errorf("the last rounding has the energy %v, not %v, and the certainty %d", iterations[201].Energy, done.Energy, slices.Min(planes[1]))
	}
	if none, raw, frames := a.solve(s.Links["solve"] + "?solver=none&preview=labels"); len(none) != 0 || len(frames) != 1 || raw.Energy != iterations[0].Energy {
		t.Errorf("without a CRF: %v, %+v", none, raw)
	}

	for query, says := range map[string]string{
		"solver=magic": "solver", "bilateral=1,0,3": "σ", "iterations=10001": "10000", "preview=all": "preview", "spatial=-1,3": "weight",
	} {
		if _, last, _ := a.solve(s.Links["solve"] + "?" + query); last.Status != 400 || !strings.Contains(last.Error, says) {
			t.Errorf("%s: %+v", query, last)
		}
	}
	if _, last, _ := a.solve("/api/v1/photos/none/solve"); last.Status != 404 {
		t.Errorf("of no photo: %+v", last)
	}
}

// roughMask marks the toy's red car with 255, but too widely.
func roughMask(box image.Rectangle) *image.Gray {
	mask := image.NewGray(toyStreet(1).Rect)
	for i := range mask.Pix {
		if image.Pt(i%240, i/240).In(box) {
			mask.Pix[i] = 255
		}
	}
	return mask
}

// logits are H×W×3, and favour label 2 around the red car.
func logits(t testing.TB) []byte {
	var file bytes.Buffer
	sure.OK(t, npy.WriteHeader(&file, 120, 240, 3))
	for _, v := range roughMask(redCar.Inset(-3)).Pix {
		sure.OK(t, npy.WriteValues(&file, []float32{1, -1, float32(v) / 128}))
	}
	return file.Bytes()
}

type refined struct {
	message
	ID    string
	Links map[string]string
}

func TestFeaturesAndACompatibilityAreTakenForOneAnswer(t *testing.T) {
	a := start(t, &home.Home{Dir: t.TempDir(), BackboneFile: "missing"})
	var costs bytes.Buffer
	sure.OK(t, npy.WriteIntegers(&costs, []uint8{0, 2, 2, 0}, 2, 2))
	fields := []field{
		{"photo", "a.png", pngOf(t, image.NewGray(image.Rect(0, 0, 240, 120)))}, {"unary", "m.png", pngOf(t, roughMask(redCar.Inset(-2)))},
		{"features", "depth.png", pngOf(t, roughMask(redCar))}, {"compatibility", "mu.npy", costs.Bytes()},
	}
	labels := a.send("POST", "/api/v1/crf?output=labels&confidence=0.7&kernel=w=5,xy=30,f=10&kernel=w=0.1,x=1", fields...).picture().(*image.Paletted)
	if !bytes.Equal(labels.Pix, roughMask(redCar).Pix) {
		t.Error("the mask was not fitted to the depth")
	}
	if r := a.send("POST", "/api/v1/crf", fields...); !bytes.Contains(r.body, []byte("output=labels")) || len(a.stored()) > 0 {
		t.Errorf("got %s, and kept %v", r.body, a.stored())
	}
}

func TestOwnUnariesNeedNoBackbone(t *testing.T) {
	a := start(t, &home.Home{Dir: t.TempDir(), BackboneFile: "missing"})
	photo, truth := field{"photo", "a.png", pngOf(t, toyStreet(1))}, field{"truth", "t.png", pngOf(t, roughMask(redCar))}
	mask, array := field{"unary", "m.png", pngOf(t, roughMask(redCar.Inset(-3)))}, field{"unary", "u.npy", logits(t)}

	labels := a.send("POST", "/api/v1/crf?output=labels", photo, mask).picture().(*image.Paletted)
	if !bytes.Equal(labels.Pix, roughMask(redCar).Pix) || len(a.stored()) > 0 {
		t.Errorf("the mask was not fitted to the car, or %v were kept", a.stored())
	}
	r := decoded[refined](a.send("POST", "/api/v1/crf", photo, mask, truth))
	_, raw, _ := a.solve(r.Links["solve"] + "?solver=none")
	if *r.MIoU != 1 || r.IoU["label 255"] != 1 || *raw.MIoU > 0.95 {
		t.Errorf("the CRF scores %v and the mask %v", r.IoU, raw.IoU)
	}

	r = decoded[refined](a.send("POST", "/api/v1/crf?solver=convex", photo, array, field{"unary-kind", "", []byte("logits")}, field{"bilateral", "", []byte("5,30,9")}))
	settings, err := refine.Options{Solver: "convex", UnaryKind: "logits", Bilateral: "5,30,9"}.Parse(filter.Gentle(toyStreet(1).Rect.Size()))
	sure.OK(t, err)
	u, err := unary.Read(bytes.NewReader(array.data), toyStreet(1), settings.Unary)
	sure.OK(t, err)
	problem := crf.Problem{Unary: u.Energies, Filter: filter.New(toyStreet(1), settings.Kernels)}
	want, err := crf.Solve(t.Context(), problem, settings.Method, nil)
	sure.OK(t, err)
	if energy := problem.Energy(want.Labels); math.Abs(r.Energy/energy-1) > 1e-6 || r.Iterations != want.Iterations || r.Bound == nil {
		t.Errorf("the call gives %+v, and the solver %g after %d iterations", r.message, energy, want.Iterations)
	}
	again := start(t, &home.Home{Dir: a.Engine.Home.Dir, BackboneFile: "missing"})
	if got := again.get(r.Links["labels"]).picture().(*image.Paletted); !bytes.Equal(got.Pix, want.Labels.Pix) {
		t.Error("the link gives other labels after a restart")
	}
	marginals, err := npy.NewReader(bytes.NewReader(a.get(r.Links["marginals"]).ok()))
	sure.OK(t, err)
	if rows := bytes.Count(a.get(r.Links["trace"]).ok(), []byte("\n")); !slices.Equal(marginals.Shape, []int{120, 240, 3}) || rows != r.Iterations+2 {
		t.Errorf("marginals of %v, and a trace of %d rows", marginals.Shape, rows)
	}

	kept := len(a.stored())
	a.send("POST", "/api/v1/crf", photo, array).refused(400, "u.npy: ")
	a.send("POST", "/api/v1/crf", photo).refused(400, `"unary"`)
	a.send("POST", "/api/v1/crf?output=pdf", photo, mask).refused(400, "output")
	a.send("POST", "/api/v1/crf", photo, mask, field{"truth", "t.png", greyPNG(t, image.Pt(7, 70))}).refused(400, "t.png: ")
	a.send("POST", "/api/v1/crf", field{"photo", "cut.png", photo.data[:200]}, mask).refused(400, "cut.png: ")
	var vast bytes.Buffer
	sure.OK(t, npy.WriteHeader(&vast, 120, 240, 256))
	a.send("POST", "/api/v1/crf", photo, field{"unary", "u.npy", vast.Bytes()}).refused(413, "255")
	a.post("/api/v1/photos/"+r.ID+"/edits", `{"action": "undo"}`).refused(409, "own unaries")
	if len(a.stored()) != kept {
		t.Errorf("refusals left files: %v", a.stored())
	}
}

func TestAGroundTruthScoresEachSolve(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	a.send(http.MethodPut, s.api()+"/truth", field{"truth", "t.png", greyPNG(t, image.Pt(240, 120))}).refused(400, "the model's classes")
	a.send(http.MethodPut, s.api()+"/truth", field{"truth", "t.png", a.get(s.Links["classes"]).ok()}).ok()
	_, solved, _ := a.solve(s.Links["solve"])
	_, raw, _ := a.solve(s.Links["solve"] + "?solver=none")
	if solved.IoU["car"] != 1 || *solved.MIoU != 1 || *raw.MIoU >= 1 {
		t.Errorf("the result scores %v, and the unaries %v", solved.IoU, raw.IoU)
	}
}

func TestALargePhotosPanesAreDownloadedAtItsSizeUnderTheirOwnNames(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(10))
	got := a.get(s.api() + "/crf?solver=none&weaken=0.5&pane=A&output=labels")
	if size, name := got.picture().Bounds().Size(), got.header.Get("Content-Disposition"); size != toyStreet(10).Rect.Size() || !strings.Contains(name, ".A-none.labels.png") {
		t.Errorf("%s has %v pixels", name, size)
	}
	a.get(s.api()+"/crf?weaken=2").refused(400, "0 to 1")
	a.post(s.api()+"/tune", "").refused(409, "ground truth")
}
