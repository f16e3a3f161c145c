//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/data/store"
)

func TestCallsThatCannotWorkSayWhy(t *testing.T) {
	t.Parallel()
	s := serve(t, t.TempDir())
	set, broken := s.addZip("boats.zip", boatsZip(1, nil)), s.addZip("broken.zip", []byte("%PDF-1.4"))
	s.hasPhotos(set, 1)
	s.ends(broken, store.Failed, "not a zip")
	s.ends(s.addZip("escape.zip", boatsZip(1, map[string][]byte{"../x": nil})), store.Failed, "leaves the zip's folder")
	s.ends(s.post("/evaluations", `{"dataset": "boats"}`), store.Failed, "boats has no class in common with the model")
	for _, c := range []struct {
		call, body string
		status     int
		says       string
	}{
		{"POST /runs", `{"datasets": ["` + scratch + `"]}`, 400, "there is no data set"},
		{"POST /runs", "\ufeff{\r\n" + `"datasets": ["broken"]}`, 400, "did not finish"},
		{"POST /runs", `{"datasets": ["boats"], "epochs": 3}`, 400, "epochs"},
		{"POST /evaluations", `{"dataset": "boats", "model": "none"}`, 400, "does not exist"},
		{"POST /datasets", `{}`, 400, "form field"},
		{"POST /datasets/kitti", `{}`, 400, "licence"},
		{"POST " + set + "/check", "", 409, "not read from a folder"},
		{"POST " + set + "/resume", "", 409, "its state is done"},
		{"PATCH " + set, `{"name": " "}`, 400, "1 to 200 characters"},
		{"GET " + broken + "/report", "", 409, "has not finished"},
		{"GET " + set + "/pictures/1/none.jpg", "", 404, "no such picture"},
		{"GET " + set + "/pictures/1/report.json", "", 404, "nothing at this address"},
		{"GET " + strings.Replace(set, "datasets", "runs", 1), "", 404, "does not exist"},
		{"DELETE /models/street", "", 409, "built-in"},
		{"DELETE /models/none", "", 404, "does not exist"},
	} {
		method, path, _ := strings.Cut(c.call, " ")
		if status, body := s.try(method, path, c.body); status != c.status || !strings.Contains(string(body), c.says) {
			t.Errorf("%s %s: got %d %s, want %d with %q", c.call, c.body, status, body, c.status, c.says)
		}
	}
	if status, body := s.upload("/models", "model", "a.safetensors", []byte("weights")); status != 400 {
		t.Errorf("a file that is no model gets %d: %s", status, body)
	}
}

func TestTheDatasetCommand(t *testing.T) {
	t.Parallel()
	home, zip := t.TempDir(), filepath.Join(t.TempDir(), "boats.zip")
	run := func(args ...string) (stdout, stderr string, err error) {
		p := command(t, home, append([]string{"dataset"}, args...)...)
		out, err := p.Output()
		return strings.Join(strings.Fields(string(out)), " "), p.log(), err
	}
	check(t, os.WriteFile(zip, boatsZip(4, map[string][]byte{"labels/lost.txt": nil}), 0o644))
	stdout, stderr, err := run("add", zip)
	if err != nil || !strings.Contains(stdout, "<b>boat</b> 4 4 256") || !strings.Contains(stderr, "skipped labels/lost.txt: it has no photo") {
		t.Errorf("add gives %v, %q and %q", err, stdout, stderr)
	}
	if _, stderr, err := run("add", t.TempDir()); err == nil || !strings.Contains(stderr, "no data set found") {
		t.Errorf("an empty folder gives %v and %q", err, stderr)
	}

	const heading = "id state layout training validation name"
	stdout, _, _ = run("list")
	row := strings.Fields(strings.TrimPrefix(stdout, heading))
	if len(row) != 6 || row[1] != "done" || row[5] != "boats" {
		t.Fatalf("the list is %q", stdout)
	}
	if _, stderr, err := run("delete", "boats"); err == nil || !strings.Contains(stderr, "shows the ids") {
		t.Errorf("a name in place of the id gives %v and %q", err, stderr)
	}
	_, _, err = run("delete", row[0])
	if stdout, _, _ = run("list"); err != nil || stdout != heading {
		t.Errorf("after delete (%v) the list is %q", err, stdout)
	}
}
