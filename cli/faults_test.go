//go:build unix

package cli_test

import (
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"streetcut/app/runs"
	"streetcut/data/store"
	"streetcut/pipeline/testenv/sure"
)

func folderOf(home, task string) string { return filepath.Join(home, "tasks", path.Base(task)) }

// The second server has the default patience, so this is also how long a person waits.
func TestKillDuringACheckpoint(t *testing.T) {
	t.Parallel()
	want, home := unbrokenRun(t), trainingHome(t)
	s := serve(t, home, "--dataset", streets())
	run := s.post("/runs", shortRun)
	eventually(t, "half a checkpoint", 2*time.Millisecond, func() bool {
		return found(folderOf(home, run), "1", "[cm]*-20.safetensors?*") != nil // or else of the model
	})
	s.kill()

	restarted := time.Now()
	s = serve(t, home)
	s.says("task started")
	if waited := time.Since(restarted); waited > time.Minute {
		t.Errorf("the run went on after %v", waited)
	}
	s.endsLike(run, want)
	if left := found(folderOf(home, run), "*", "*.safetensors*"); len(left) != 2 {
		t.Errorf("the run has more files than the best and the last weights: %v", left)
	}
}

func TestCtrlCAndACorruptCache(t *testing.T) {
	t.Parallel()
	want, home := unbrokenRun(t), t.TempDir()
	check(t, os.CopyFS(features(home), os.DirFS(features(scratch))))
	s := serve(t, home, "--dataset", streets())
	run := s.post("/runs", shortRun)
	s.reachesStep(run, 10)
	check(t, s.Process.Signal(syscall.SIGINT))
	overdue := time.AfterFunc(5*time.Second, func() { _ = s.Process.Kill() })
	if err := s.Wait(); !overdue.Stop() || err != nil {
		t.Fatalf("Ctrl-C ended the server with %v", err)
	}

	for i, name := range found(features(home), "*") {
		content := sure.Get(os.ReadFile(name))
		content[len(content)/2]++
		if i == 0 {
			content = content[:100]
		}
		check(t, os.WriteFile(name, content, 0o644))
	}
	// The first server has handed the run back, so the second does not have to find it abandoned.
	s = serve(t, home, "--patience=1h")
	if saved := parse[runs.Run](s.get(run)).Summary; saved.Last.Step < saved.Progress.Step {
		t.Errorf("the checkpoint is of step %d, but the run had reached %d", saved.Last.Step, saved.Progress.Step)
	}
	s.endsLike(run, want)
}

func TestANaNLossStopsTheRun(t *testing.T) {
	t.Parallel()
	unbrokenRun(t)
	home := trainingHome(t)
	s := serve(t, home, "--dataset", streets())
	run := s.post("/runs", strings.Replace(shortRun, "}", `, "optimiser": "sgd", "rate": 1e30}`, 1))
	s.ends(run, store.Failed, "lower learning rate")
	kept := sure.Get(os.ReadFile(filepath.Join(folderOf(home, run), parse[runs.Run](s.get(run)).Summary.Last.File)))
	s.call(http.StatusCreated, "POST /models", field{"model", "kept.safetensors", kept}) // which checks that every weight is finite
}

func TestKillDuringAnUploadAndAnImport(t *testing.T) {
	t.Parallel()
	const photos = 1000
	home, zip := t.TempDir(), boatsZip(photos, nil)
	s := serve(t, home)
	contentType, body := form("zip", "unanswered.zip", zip)
	arriving, sender := io.Pipe()
	defer func() { _ = sender.Close() }()
	go func() {
		if response, err := http.Post(s.url+"/api/v1/datasets", contentType, arriving); err == nil {
			_ = response.Body.Close()
		}
	}()
	sure.Get(io.CopyN(sender, body, int64(len(zip)/2)))
	eventually(t, "half an upload", time.Millisecond, func() bool { return found(home, "uploads", "*") != nil })
	set := s.addZip("acknowledged.zip", zip)
	eventually(t, "half an import", time.Millisecond, func() bool { return found(folderOf(home, set), "1", ".unpacking-*", "*") != nil })
	s.kill()

	s = serve(t, home, impatient)
	if events := s.hasPhotos(set, photos); turns(events) < 2 {
		t.Error("the import was not interrupted")
	}
	if sets := parse[[]store.Task](s.get("/datasets")); len(sets) != 1 {
		t.Errorf("there are %d data sets", len(sets))
	}
	if left := found(folderOf(home, set), "1", "*"); left != nil {
		t.Errorf("the first import has left %v", left)
	}
}

func TestASecondServerOnTheSameHome(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	first := serve(t, home)
	twin := command(t, home, "serve", "--addr", strings.TrimPrefix(first.url, "http://"))
	if twin.Run() == nil || !strings.Contains(twin.log(), "choose another address with --addr") {
		t.Errorf("a server on the same address says %q", twin.log())
	}

	servers := []*server{first, serve(t, home)}
	var sets []string
	for i := range 6 {
		sets = append(sets, servers[i%2].addZip("boats.zip", boatsZip(1+i, nil)))
	}
	for i, set := range sets {
		if n := turns(servers[(i+1)%2].hasPhotos(set, 1+i)); n != 1 {
			t.Errorf("an import was begun %d times", n)
		}
	}
}
