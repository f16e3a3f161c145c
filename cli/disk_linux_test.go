package cli_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"streetcut/data/store"
	"streetcut/pipeline/testenv/sure"
)

// smallDisk names the folder that a process mounts a small disk on, which no other process sees there.
const smallDisk = "STREETCUT_TEST_SMALL_DISK"

func init() {
	if dir := os.Getenv(smallDisk); dir != "" {
		sure.Get(0, syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=160m"))
	}
}

func onSmallDisk(cmd *exec.Cmd, dir string) *exec.Cmd {
	cmd.Env = append(cmd.Environ(), smallDisk+"="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return cmd
}

// fill takes all of a disk's space with one file, but for some bytes.
func fill(t *testing.T, path string, spare int64) {
	file := sure.Get(os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644))
	var err error
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	check(t, errors.Join(file.Truncate(sure.Get(file.Stat()).Size()-spare), file.Close()))
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	const advice = "the disk is full: free some space"
	want, home := unbrokenRun(t), t.TempDir()
	if err := onSmallDisk(exec.Command(os.Args[0], "-test.run=^$"), home).Run(); err != nil {
		t.Skip("this system does not let a process mount a disk of its own:", err)
	}
	p := serverCommand(t, home, "--dataset", streets(), impatient)
	onSmallDisk(p.Cmd, home)
	s := p.listening()
	inside := fmt.Sprintf("/proc/%d/root%s", s.Process.Pid, home)
	check(t, os.Symlink(features(scratch), features(inside)))
	set, filler := s.addZip("before.zip", boatsZip(3, nil)), filepath.Join(inside, "filler")
	s.hasPhotos(set, 3)

	run := s.post("/runs", shortRun)
	s.reachesStep(run, 10)
	fill(t, filler, 2<<20)
	s.ends(run, store.Failed, advice)
	fill(t, filler, 100<<10)
	status, body := s.upload("/datasets", "zip", "large.zip", boatsZip(1, map[string][]byte{"notes": make([]byte, 200<<10)}))
	if status != http.StatusInsufficientStorage || !strings.Contains(string(body), advice) {
		t.Errorf("an upload gets %d: %s", status, body)
	}
	status, body = s.upload("/segment", "photo", "large.png", make([]byte, 200<<10))
	if status != http.StatusInsufficientStorage || !strings.Contains(string(body), advice) {
		t.Errorf("a photo gets %d: %s", status, body)
	}
	fill(t, filler, 0)
	name := ""
	for i := 0; ; i++ { // the database has some room in its own files
		if status, body = s.try("PATCH", set, fmt.Sprintf(`{"name": "%d"}`, i)); status != http.StatusOK || i == 2000 {
			break
		}
		name = fmt.Sprint(i)
	}
	if status != http.StatusInsufficientStorage || !strings.Contains(string(body), advice) {
		t.Errorf("a change to the database gets %d: %s", status, body)
	}

	check(t, os.Remove(filler))
	s.call(http.StatusOK, "POST "+run+"/resume")
	s.endsLike(run, want)
	s.hasPhotos(set, 3)
	if sets := parse[[]store.Task](s.get("/datasets")); len(sets) != 2 || name != "" && sets[0].Name != name || found(inside, "uploads", "*") != nil {
		t.Errorf("the last name that was acknowledged is %q, and the data sets are %+v", name, sets)
	}
}

// The disk lasts while any process has it, so a second server can start on it.
func TestOnAFullDiskABatchEndsTheServerStartsAndAllCanBeDeleted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := onSmallDisk(exec.Command(os.Args[0], "-test.run=^$"), dir).Run(); err != nil {
		t.Skip("this system does not let a process mount a disk of its own:", err)
	}
	holder := serverCommand(t, t.TempDir())
	onSmallDisk(holder.Cmd, dir)
	home := fmt.Sprintf("/proc/%d/root%s", holder.listening().Process.Pid, dir)
	start := func() *server {
		p := serverCommand(t, dir, impatient, tinyBackbone())
		p.Path, p.Args = sure.Get(exec.LookPath("nsenter")), append([]string{"nsenter", "--user", "--mount", "--preserve-credentials", "--target", fmt.Sprint(holder.Process.Pid)}, p.Args...)
		return p.listening()
	}
	s := start()
	tiny := s.addTinyModel()
	photo := "/photos/" + parse[store.Task](s.call(http.StatusOK, "POST /segment", copies(1)[0], tiny)).ID
	batch := s.startBatch(append(copies(unending), tiny)...)
	s.until(batch, hasBegun)
	fill(t, filepath.Join(home, "filler"), 0)
	if b := s.until(batch, is(store.Failed)); !strings.Contains(b.Error, "the disk is full") {
		t.Errorf("the batch has failed with %q", b.Error)
	}
	check(t, s.Process.Signal(syscall.SIGINT))
	check(t, s.Wait())
	fill(t, filepath.Join(home, "filler"), 0)

	s = start()
	for _, path := range []string{photo, batch, "/models/" + string(tiny.data)} {
		fill(t, filepath.Join(home, "filler"), 0)
		s.call(http.StatusNoContent, "DELETE "+path)
	}
	if left := found(home, "[mpt]*", "*"); left != nil {
		t.Errorf("left %q", left)
	}
	check(t, os.Remove(filepath.Join(home, "filler")))
	s.hasPhotos(s.addZip("after.zip", boatsZip(2, nil)), 2)
}
