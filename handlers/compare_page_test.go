package handlers_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"streetcut/data/home"
	"streetcut/pipeline/testenv"
	"streetcut/web/webtest"
)

// spy notes what the page's sockets get from now on, in window.solves.
const spy = `{ const Plain = WebSocket; window.solves = [];
	window.WebSocket = class extends Plain { constructor(url) { super(url); const solve = {url, messages: []}; solves.push(solve);
		this.addEventListener("message", ({data}) => solve.messages.push(typeof data === "string" ? JSON.parse(data) : "frame")); } } }`

const (
	bothSolved   = `document.querySelectorAll(".pane[data-state=done] [data-report] > div > b").length === 3`
	paneA, paneB = "#pane-A", "#pane-B"
)

func TestAKITTIPhotoShowsHowTheQPsDiffer(t *testing.T) {
	a := start(t, &home.Home{Dir: t.TempDir(), BackboneFile: testenv.Backbone(t)})
	b := webtest.New(t, a.handler)
	b.Resize(1366, 768)
	b.OnEveryPage(spy)
	b.Open("/")
	b.Upload("#photo", testenv.Shared(t, "data/kitti/val/image_2/000002_10.jpg"))
	b.WaitText("#legend", "road")
	b.WaitText("#instances", "car")
	b.Click("#compare")
	b.Wait(bothSolved)
	for i, solver := range []string{"convex", "nonconvex"} {
		solve := webtest.Eval[struct {
			URL      string
			Messages []message
		}](b, fmt.Sprintf(`({url: solves[%d].url, messages: solves[%[1]d].messages.filter(m => m !== "frame")})`, i))
		last := len(solve.Messages) - 1
		if !strings.Contains(solve.URL, "solver="+solver) || last < 3 || !solve.Messages[last].Done || solve.Messages[last-1].Objective >= solve.Messages[0].Objective {
			t.Errorf("%s got %+v", solve.URL, solve.Messages)
		}
		pane := []string{paneA, paneB}[i]
		changes(b, pixel(pane+" canvas", 0.5, 0.9), func() { b.Click(fmt.Sprintf("[name=view][value=%s]", []string{"disagreement", "labels"}[i])) })
	}
	b.WaitText("#energy", "lower bound")
	b.WaitText("#verdict", "has the lower energy, by")
	b.WaitText("#verdict", "A's convex solution lost")
	if apart := webtest.Eval[float64](b, `Number(document.querySelector("#key").innerText.match(/disagree on ([\d.]+)%/)[1])`); apart < 2 {
		t.Errorf("the QPs differ on %v%% of the pixels", apart)
	}
	b.Wait(`[...document.querySelectorAll(".stage, #kernels, #energy, #verdict")].every((e) => e.getBoundingClientRect().bottom + scrollY <= 768)`)
	b.Wait(`[...document.querySelectorAll(".stage")].every((e) => e.clientWidth > 600)`)
	b.Click("#warm")
	b.WaitText("#verdict", "B (nonconvex, from the convex solution) has the lower energy")
}

func TestTheTourEndsAtAGapInTheSpectrum(t *testing.T) {
	a := start(t, &home.Home{Dir: t.TempDir(), BackboneFile: testenv.Backbone(t)})
	b := webtest.New(t, a.handler)
	b.Open(a.segment(toyStreet(1)).Links["page"] + "/compare")
	b.Click("#begin-tour")
	for step := 1; step <= 7; step++ {
		b.WaitText("#tour", fmt.Sprint(step, " of 7"))
		b.WaitText("#verdict", "energy")
		b.Click("#tour [name=next]")
	}
	b.WaitText("#tour", "1 of 5")
	b.WaitText("#k-value", "4")
	values := webtest.Eval[[]float64](b, `fetch("/api/v1" + location.pathname + "/view/spectrum").then((r) => r.json()).then((s) => s.eigenvalues)`)
	if len(values) < 5 || values[3]-values[4] < 0.4 {
		t.Errorf("the spectrum is %v", values)
	}
	const eigenvectors = `fetch("/api/v1" + location.pathname + "/view/embedding.png").then((r) => r.bytes()).then((b) => b.toBase64())`
	b.Click("#tour [name=next]")
	four := webtest.Eval[string](b, eigenvectors)
	b.Click("#tour [name=next]")
	b.WaitText("#count", "3")
	if webtest.Eval[string](b, eigenvectors) == four {
		t.Error("the eigenvectors' picture ignores K")
	}
}

func TestOwnUnariesAreComparedOnThePage(t *testing.T) {
	b := webtest.New(t, start(t, &home.Home{Dir: t.TempDir(), BackboneFile: "missing"}).handler, "status of 400")
	b.OnEveryPage(spy)
	b.Open("/crf")
	b.Upload("[name=photo]", saved(t, "a.png", pngOf(t, toyStreet(1))))
	b.Upload("[name=unary]", saved(t, "u.npy", logits(t)))
	b.Click("button.primary")
	b.WaitText("#error", "“Unary kind” probabilities, logits")
	b.Set("[name=unary-kind]", "logits")
	b.Click("button.primary")
	b.Wait(bothSolved)
	b.WaitText(paneB, "Proven within")
	b.Wait(`document.querySelector("[name=unaries][value=own]").checked`)
	b.WaitText("#key", "label 2")

	halo := pixel(paneB+" canvas", 0.25, 50.5/120) // the unaries give it to the car
	changes(b, halo, func() { b.Point("#energy .u-over", 0.001, 0.5) })
	b.WaitText(paneB+" .iterate", "iteration 0")
	changes(b, halo, func() { b.Point("h1", 0, 0) })
	b.Touch("#energy .u-over", 0.001, 0.5, 0.2, 0.5, 0.99, 0.5)
	b.Wait(`/iteration [1-9]/.test(document.querySelector("#pane-B .iterate:not([hidden])")?.value)`)
	b.Lift()
	b.Wait(`document.querySelector("#pane-B .iterate").hidden`)

	b.Set(paneA+" [name=solver]", "none")
	b.Click("[name=view][value=disagreement]")
	b.WaitText("#key", "disagree on 2.8%")
	b.Wait(`document.querySelector("#pane-A a").search.includes("solver=none&pane=A&output=labels")`)
	b.Upload("#truth", saved(t, "t.png", pngOf(t, roughMask(image.Rectangle{}))))
	b.WaitText(paneA, "Mean IoU")
	b.Click("#tune")
	b.WaitText("#tuned", "points over no CRF")

	b.Click("#practical")
	b.WaitText("#kernels", "σ_spatial\n3200")
	b.Set("[name=weight]", "60")
	b.Wait(`location.search.includes("bilateral=0.02,40,12")`)
	b.Click("[name=view][value=fractional]")
	b.Click("[name=y][value=gap]")
	b.Open(webtest.Eval[string](b, "location.pathname + location.search"))
	b.Wait(bothSolved)
	b.WaitText("#kernels", "γ\n0.01")
	b.WaitText("#truth-name", "t.png")
	b.WaitText("#energy", "A: convex-loose gap")
	url := webtest.Eval[string](b, "decodeURIComponent(solves[1].url)")
	for _, want := range []string{"solver=nonconvex", "direction=vertex", "step=0.1", "normalisation=none", "spatial=0&", "preview=certainty"} {
		if !strings.Contains(url, want) {
			t.Errorf("after a reload, %s lacks %s", url, want)
		}
	}
	b.Click("#remove-truth")
	b.Wait(bothSolved + ` && !document.body.innerText.includes("Mean IoU")`)

	b.Click(paneB + " .menu:last-child summary")
	b.Set(paneB+" [name=step]", "2")
	b.WaitText(paneB+" .notice", "The step is")
	b.WaitText("#verdict", "Pane B has failed")
	b.Wait(`getComputedStyle(document.querySelector("#pane-B .downloads")).visibility === "hidden" && !document.querySelector("#key").innerText`)
	b.Click(paneB + " [name=retry]")
	b.Wait(bothSolved)

	b.Set(paneB+" [name=bilateral]", "1,9,9")
	b.WaitText("#verdict", "Not comparable")
	b.Drag("#weight", 0.6, 0.5, -0.1, 0.5)
	b.Wait(`location.search.includes("?bilateral=0,40,12")`)
}
