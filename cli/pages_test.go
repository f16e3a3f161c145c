//go:build unix

package cli_test

import (
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"streetcut/app"
	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/app/runs"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/handlers"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web"
	"streetcut/web/webtest"
)

// drawn is the expression for how many points a figure's curve has.
func drawn(figure string) string {
	return fmt.Sprintf("Number(document.querySelector('[data-figure=%q]')?.dataset.points)", figure)
}

const picturesLoaded = "document.querySelector('.task-photo img')?.naturalWidth > 0"

func TestFromARunToAnEvaluatedModel(t *testing.T) {
	t.Parallel()
	unbrokenRun(t)
	s := serve(t, trainingHome(t), "--dataset", streets())
	network := newRelay(t, "tcp", strings.TrimPrefix(s.url, "http://"))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: network.addr})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	b := webtest.New(t, proxy, "502")

	b.Open("/train")
	b.Set("[name=steps]", "800")
	b.Set("[name=views]", "2")
	b.Click("#start")
	b.Wait(drawn("Training loss") + " >= 1")
	run := "/runs/" + strings.TrimPrefix(webtest.Eval[string](b, "location.pathname"), "/runs/")

	// The curve grows while the page is cut off, and is whole afterwards.
	network.cut()
	b.WaitText("#problem", "connection")
	seen := webtest.Eval[int](b, drawn("Training loss"))
	s.reachesStep(run, 10*seen+10)
	network.mend()
	b.Wait(fmt.Sprintf("%s > %d && %s >= 1 && %s >= 1", drawn("Training loss"), seen, drawn("Validation loss"), drawn("Validation AP")))
	b.Wait(picturesLoaded)
	b.Click("#pause")
	b.WaitText("#task-header .state", "Paused")
	whole := fmt.Sprintf("%s === %d", drawn("Training loss"), parse[runs.Run](s.get(run)).Summary.Progress.Step/10)
	b.Wait(whole)
	b.Open(run + "?log=on&axis=seconds")
	b.Wait(whole)
	if rows := strings.Count(string(s.get(run+"/curves.csv")), "\n"); rows <= seen+2 {
		t.Errorf("the CSV has %d rows", rows)
	}

	b.Drag(".u-over", 0.2, 0.5, 0.8, 0.5)
	b.WaitText(".tip", "Run 1: streets")
	b.Click("#unzoom")
	b.Set("[name=position]", "0")
	b.Wait("document.querySelector('.task-photo img').src.endsWith('/preview-20-0.jpg')")

	b.Click("#rename")
	b.Set("#rename-dialog input", "<i>Mine</i>")
	b.Click("#rename-dialog .primary")
	b.WaitText("h1", "<i>Mine</i>")
	b.Wait(whole) // the new page has its script
	b.Click("#stop")
	b.Click("#confirm")
	b.WaitText("#stage", "Stopped")
	b.Click("#use")
	b.Click("#keep-dialog .primary")
	b.WaitText(".model:target h2", "<i>Mine</i>")

	b.Click("#evaluate")
	b.WaitText("#scores", "car")
	b.WaitText("h1", "<i>Mine</i> on streets")
	b.WaitText("#choice", "training held out")
	b.Wait("document.querySelector('#precision canvas') && document.querySelectorAll('#photos img').length === 3")
	b.Open("/")
	b.Wait("[...document.querySelectorAll('option')].some((option) => option.text.includes('<i>Mine</i>'))")
}

func TestAddingDataSetsOnThePage(t *testing.T) {
	t.Parallel()
	kitti := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(boatsZip(2, nil)) }))
	defer kitti.Close()
	opened := sure.Get(app.Open(t.Context(), &engine.Engine{Home: &home.Home{Dir: t.TempDir()}, Budget: budget.New(1 << 30)}, "", slog.New(slog.DiscardHandler)))
	opened.Datasets.KITTI.URL = kitti.URL
	var worker sync.WaitGroup
	worker.Go(func() { opened.Queue.Work(t.Context()) })
	t.Cleanup(func() { worker.Wait(); check(t, opened.Close()) })
	b := webtest.New(t, web.Router(web.Access{}, handlers.Routes(opened)))

	zip := filepath.Join(t.TempDir(), "<u>harbour.zip")
	check(t, os.WriteFile(zip, boatsZip(5, map[string][]byte{"images/<s>alone.png": nil}), 0o644))
	b.Open("/datasets")
	b.Upload("[name=zip]", zip)
	b.WaitText("#classes", "<b>boat</b>")
	b.WaitText("#skipped", "images/<s>alone.png\tthe file is empty")
	b.WaitText("h1", "<u>harbour")
	b.Wait(picturesLoaded)
	b.Click("#delete")
	b.Click("#confirm")
	b.Wait("location.pathname === '/datasets'")

	b.Click("#kitti")
	b.WaitText("#kitti-dialog", "CC BY-NC-SA 3.0")
	b.Click("#kitti-dialog [type=checkbox]")
	b.Click("#kitti-dialog .primary")
	b.WaitText("#report", "Classes")
	if sets := sure.Get(opened.Datasets.List(t.Context())); len(sets) != 1 || !sets[0].Spec.KITTI || sets[0].State != store.Done {
		t.Errorf("the data sets are %+v", sets)
	}
}
