//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline/model"
	"streetcut/pipeline/testenv/sure"
)

// shortRun validates, and so saves a checkpoint, at its middle and at its end.
const shortRun = `{"datasets": ["streets"], "steps": 20, "views": 2, "seed": 3}`

// shortCommand is shortRun for the command line. Later flags override its own.
func shortCommand(t *testing.T, out string, flags ...string) *process {
	return command(t, trainingHome(t), append([]string{"train", streets(), "--from=street", "--steps=20", "--views=2", "--seed=3", "--out", out}, flags...)...)
}

var unbroken struct {
	sync.Mutex
	weights []byte
}

// unbrokenRun returns the model of shortCommand when nothing happens to it. The features are then cached.
func unbrokenRun(t *testing.T) []byte {
	unbroken.Lock()
	defer unbroken.Unlock()
	if unbroken.weights == nil {
		out := filepath.Join(t.TempDir(), "unbroken.safetensors")
		check(t, shortCommand(t, out).Run())
		if slices.Equal(sure.Get(home.Model(out)).Params[0].Data, sure.Get(model.Street()).Params[0].Data) {
			t.Fatal("the run has not changed its weights")
		}
		unbroken.weights = sure.Get(os.ReadFile(out))
	}
	return unbroken.weights
}

// endsLike follows an interrupted shortRun to its end, and compares it with an unbroken one.
func (s *server) endsLike(run string, want []byte) {
	s.t.Helper()
	events := s.ends(run, store.Done, "")
	if turns(events) < 2 {
		s.t.Error("the run was not interrupted")
	}
	var points []string
	for _, e := range events {
		if e.Step > 0 {
			points = append(points, fmt.Sprint(e.Type, " ", e.Step))
		}
	}
	if got := strings.Join(points, ", "); got != "progress 10, validation 10, progress 20, validation 20" {
		s.t.Errorf("the curves have %s", got)
	}
	kept := parse[store.Model](s.call(http.StatusCreated, "POST "+run+"/model", `{"checkpoint": "last"}`))
	if !bytes.Equal(s.get("/models/"+kept.ID+"/file"), want) {
		s.t.Error("the weights differ from those of an unbroken run")
	}
}

func TestTheTrainCommandGoesOnAfterCtrlC(t *testing.T) {
	t.Parallel()
	want, out := unbrokenRun(t), filepath.Join(t.TempDir(), "mine.safetensors")
	first := shortCommand(t, out)
	check(t, first.Start())
	first.says("step 10: box loss")
	check(t, first.Process.Signal(syscall.SIGINT))
	_ = first.Wait()
	if first.ProcessState.ExitCode() != 130 || !strings.Contains(first.log(), "Give the same command to go on") {
		t.Fatalf("Ctrl-C ended it with %v", first.ProcessState)
	}
	for says, p := range map[string]*process{"other settings": shortCommand(t, out, "--seed=4"), "is a folder": shortCommand(t, filepath.Dir(out))} {
		if p.Run() == nil || !strings.Contains(p.log(), says) {
			t.Errorf("want a refusal that says %q", says)
		}
	}
	second := shortCommand(t, out)
	if printed := sure.Get(second.Output()); string(printed) != out+"\n" || !strings.Contains(second.log(), "Going on from step") {
		t.Errorf("it printed %q", printed)
	}
	if !bytes.Equal(sure.Get(os.ReadFile(out)), want) || len(found(out+"*")) != 1 {
		t.Errorf("the weights differ from those of an unbroken run, or more is left: %q", found(out+"*"))
	}
}

func TestTheTrainCommandKeepsAGoodCheckpointAndAllTerms(t *testing.T) {
	t.Parallel()
	unbrokenRun(t)
	dir := t.TempDir()
	from, out := filepath.Join(dir, "from.safetensors"), filepath.Join(dir, "out.safetensors")
	var file bytes.Buffer
	m := sure.Get(model.Street()).Clone()
	m.Terms = "Inherited."
	check(t, m.Write(&file))
	check(t, os.WriteFile(from, file.Bytes(), 0o644))
	if p := shortCommand(t, out, "--from", from, "--terms=Added.", "--optimiser=sgd", "--rate=1e30"); p.Run() == nil || !strings.Contains(p.log(), "lower --rate") {
		t.Fatal("the run did not stop at a NaN")
	}
	if terms := sure.Get(home.Model(out + ".checkpoint")).Terms; terms != "Inherited. Added." { // reading checks that every weight is finite
		t.Errorf("the terms are %q", terms)
	}
}

func TestClassesOfOnesOwnWithoutInstances(t *testing.T) {
	t.Parallel()
	dir, wall := t.TempDir(), image.NewGray(image.Rect(0, 0, 64, 48))
	draw.Draw(wall, image.Rect(24, 0, 40, 48), image.White, image.Point{}, draw.Src)
	files := map[string][]byte{"walls/classes.txt": []byte("wall\ncrack")}
	for _, name := range []string{"images/a.png", "masks/a.png", "images/b.png", "masks/b.png"} {
		files["walls/"+name] = asPNG(wall)
	}
	saveAll(dir, files)
	run := func(line string) string {
		p := command(t, filepath.Join(dir, "home"), append(strings.Fields(line), tinyBackbone())...)
		p.Dir = dir
		printed, err := p.Output()
		check(t, err)
		return strings.Join(strings.Fields(string(printed)), " ")
	}
	run("train walls --steps 3 --views 1 --out walls.safetensors")
	scores := run("eval walls --model walls.safetensors")
	if !regexp.MustCompile(`^class IoU AP AP50 PQ F1 count error wall \S+ - - \S+ - - crack \S+ - - \S+ - - mean \S+ - - \S+$`).MatchString(scores) {
		t.Errorf("the scores are %s", scores)
	}
	for flags, says := range map[string]string{"": "training held out", "--all": "all photos"} {
		p := command(t, filepath.Join(dir, "home"), append(strings.Fields("eval walls --model walls.safetensors "+flags), tinyBackbone())...)
		p.Dir = dir
		if p.Run() != nil || !strings.Contains(p.log(), says) {
			t.Errorf("eval %s does not say %q", flags, says)
		}
	}
	p := command(t, filepath.Join(dir, "home"), "segment", "walls/images", "--out", "out", tinyBackbone())
	p.Dir = dir
	if p.Run() == nil || !strings.Contains(p.log(), "trained on DINOv2-small") {
		t.Error("the street model has run on another backbone")
	}
}
