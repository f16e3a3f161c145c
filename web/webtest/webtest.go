// Package webtest drives pages in Chromium, and the main ones in Firefox.
package webtest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"streetcut/pipeline/testenv"
)

const patience = time.Minute

// Browser is one tab on a server. Its methods end the test if they fail. Selectors are CSS.
type Browser struct {
	URL string // of the server

	t   testing.TB
	ctx context.Context
}

// New serves the handler and starts Chromium, at desktop size, until the test ends. The test fails if
// a page logs an error or breaks the content security policy. Only the errors that contain one of
// the expected texts, such as "status of 415", are let through.
func New(t testing.TB, handler http.Handler, expected ...string) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium(t)), chromedp.NoSandbox)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(free)
	ctx, quit := chromedp.NewContext(allocator)

	messages, logged := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(logged)
		for m, err := range messages {
			if err != nil {
				return
			}
			isExpected := slices.ContainsFunc(expected, func(text string) bool { return strings.Contains(m.Text, text) })
			if (m.Type == "error" || m.IsException() || m.Source == "security") && !isExpected {
				t.Errorf("console: %s (%s:%d)", m.Text, m.URL, m.Line+1)
			}
		}
	}()
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // a graceful exit leaves no process writing to the profile
		quit()
		<-logged
	})
	b := &Browser{server.URL, t, ctx}
	b.Resize(1440, 900)
	return b
}

func chromium(t testing.TB) string {
	t.Helper()
	for _, name := range []string{os.Getenv("STREETCUT_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	testenv.Missing(t, "install Chromium, or set STREETCUT_CHROMIUM to its path")
	return ""
}

// Run runs any action of chromedp and returns its value.
func Run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// Eval returns the value of a JavaScript expression, or of its promise.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return Run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Open loads a path of the server. Navigate alone may take a late load event of the old page for the new one's.
func (b *Browser) Open(path string) {
	b.t.Helper()
	b.Wait("window.isOldPage = true")
	Run(b, chromedp.Navigate(b.URL+path))
	b.Wait("!window.isOldPage")
	if unnamed := Eval[[]string](b, unnamedControls); len(unnamed) > 0 {
		b.t.Errorf("on %s, these controls have no name: %q", path, unnamed)
	}
}

// unnamedControls lists those that have no accessible name. An output before a control takes its label from it.
const unnamedControls = `[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
	.filter((c) => !c.ariaLabel && !c.ariaLabelledByElements && c.labels.length === 0 && !c.hidden).map((c) => c.outerHTML)`

// Wait waits until a JavaScript expression is truthy on a page that has loaded, even across a navigation.
func (b *Browser) Wait(expression string) {
	b.t.Helper()
	for start := time.Now(); ; time.Sleep(25 * time.Millisecond) {
		held, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](holds(expression)))
		if held {
			return
		}
		if time.Since(start) > patience {
			b.t.Fatalf("%s never held (error: %v). The page says:\n%s", expression, err, Eval[string](b, "document.body.innerText"))
		}
	}
}

// WaitText waits until the first element that the selector finds shows the text.
func (b *Browser) WaitText(selector, text string) {
	b.t.Helper()
	b.Wait(shows(selector, text))
}

func holds(expression string) string {
	return "document.readyState === 'complete' && Boolean(" + expression + ")"
}

func shows(selector, text string) string {
	return fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, text)
}

// Text returns what an element shows, once it exists.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return Eval[string](b, b.element(selector)+".innerText")
}

// Click clicks on an element with the mouse, once it is visible.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.element(selector)
	Run(b, chromedp.Click(chromedp.CSS(selector)))
}

// Point moves the mouse to a place on an element, given as fractions of its width and height.
func (b *Browser) Point(selector string, x, y float64) {
	b.t.Helper()
	b.mouse(input.DispatchMouseEventTypeMouseMoved, selector, x, y)
}

// Drag presses the mouse at the first of some places, as Point takes them, and lets go at the last.
func (b *Browser) Drag(selector string, places ...float64) {
	b.t.Helper()
	b.mouse(input.DispatchMouseEventTypeMousePressed, selector, places[0], places[1], chromedp.ButtonLeft, chromedp.ClickCount(1))
	for ; len(places) > 2; places = places[2:] {
		b.mouse(input.DispatchMouseEventTypeMouseMoved, selector, places[2], places[3], chromedp.ButtonLeft)
	}
	b.mouse(input.DispatchMouseEventTypeMouseReleased, selector, places[0], places[1], chromedp.ButtonLeft, chromedp.ClickCount(1))
}

func (b *Browser) mouse(event input.DispatchMouseEventType, selector string, x, y float64, options ...chromedp.MouseOption) {
	b.t.Helper()
	box := b.box(selector)
	Run(b, chromedp.MouseEvent(event, box[0]+x*box[2], box[1]+y*box[3], options...))
}

// box scrolls an element into view, and returns its x, y, width and height.
func (b *Browser) box(selector string) []float64 {
	b.t.Helper()
	return Eval[[]float64](b, fmt.Sprintf(`{ const target = %s; target.scrollIntoView({block: "nearest"});
		const box = target.getBoundingClientRect(); [box.x, box.y, box.width, box.height] }`, b.element(selector)))
}

// Touch puts a finger on the first of some places, as Point takes them, and moves it through the rest. Lift ends it.
func (b *Browser) Touch(selector string, places ...float64) {
	b.t.Helper()
	box := b.box(selector)
	for event := input.DispatchTouchEventTypeTouchStart; len(places) > 0; event, places = input.DispatchTouchEventTypeTouchMove, places[2:] {
		b.touch(event, &input.TouchPoint{X: box[0] + places[0]*box[2], Y: box[1] + places[1]*box[3]})
	}
}

// Lift takes the finger off the screen.
func (b *Browser) Lift() {
	b.t.Helper()
	b.touch(input.DispatchTouchEventTypeTouchEnd)
}

func (b *Browser) touch(event input.DispatchTouchEventType, points ...*input.TouchPoint) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: event, TouchPoints: append([]*input.TouchPoint{}, points...)}); err != nil {
		b.t.Fatal(err)
	}
}

// Press types keys.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	Run(b, chromedp.KeyEvent(keys))
}

// Set gives a control a value, and fires the events that a person's change would.
func (b *Browser) Set(selector, value string) {
	b.t.Helper()
	Eval[chromedp.Void](b, fmt.Sprintf(`{ const control = %s; control.value = %q;
		for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, {bubbles: true})); }`, b.element(selector), value))
}

// Upload clicks on a file input, or on the label around it, and picks files if that would open the chooser.
func (b *Browser) Upload(selector string, paths ...string) {
	b.t.Helper()
	Eval[chromedp.Void](b, "window.choosing = false;"+b.element(selector)+`.addEventListener("click", (e) => { e.preventDefault(); choosing = true; }, {once: true})`)
	b.Click(fmt.Sprintf(":is(label:has(%[1]s), :is(%[1]s):not(label *))", selector))
	b.Wait("window.choosing")
	Run(b, chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

// Drop drags files or folders onto the page from outside the browser.
func (b *Browser) Drop(paths ...string) {
	b.t.Helper()
	const asCopy = 1
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: asCopy}
	for _, event := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		if _, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: event, X: 200, Y: 200, Data: data}); err != nil {
			b.t.Fatal(err)
		}
	}
}

// Resize sets the size of the window.
func (b *Browser) Resize(width, height int64) {
	b.t.Helper()
	Run(b, chromedp.EmulateViewport(width, height))
}

// Scheme sets the preferred colour scheme: "light" or "dark".
func (b *Browser) Scheme(scheme string) {
	b.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatal(err)
	}
}

// JPEG returns a picture of the window.
func (b *Browser) JPEG(quality int64) []byte {
	b.t.Helper()
	shot, err := chromedp.Call(b.ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: &quality})
	if err != nil {
		b.t.Fatal(err)
	}
	return shot.Data
}

// OnEveryPage runs a script in each page that is opened from now on, before the page's own.
func (b *Browser) OnEveryPage(script string) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script}); err != nil {
		b.t.Fatal(err)
	}
}

// element waits for an element and returns the expression that finds it.
func (b *Browser) element(selector string) string {
	b.t.Helper()
	expression := fmt.Sprintf("document.querySelector(%q)", selector)
	b.Wait(expression)
	return expression
}
