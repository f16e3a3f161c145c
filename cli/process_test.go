//go:build unix

package cli_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"streetcut/cli"
	"streetcut/pipeline/testenv/sure"
)

// asStreetcut is the variable that makes the test binary the program.
const asStreetcut = "STREETCUT_TEST_CHILD"

// scratch lasts for all tests.
var scratch string

func TestMain(m *testing.M) {
	if os.Getenv(asStreetcut) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
	}
	scratch = sure.Get(os.MkdirTemp("", "streetcut"))
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until something holds.
func eventually(t *testing.T, what string, pause time.Duration, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(pause) {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("waited in vain for", what)
		}
	}
}

func found(pattern ...string) []string { return sure.Get(filepath.Glob(filepath.Join(pattern...))) }

// process is a streetcut that is killed when the test ends. A test that fails shows its log.
type process struct {
	*exec.Cmd
	t       *testing.T
	logFile string
}

func command(t *testing.T, home string, args ...string) *process {
	p := &process{exec.Command(os.Args[0], append([]string{"--home", home}, args...)...), t, filepath.Join(t.TempDir(), "log")}
	log := sure.Get(os.Create(p.logFile))
	// On more cores, a run could end before its fault comes.
	p.Env, p.Stderr = append(os.Environ(), asStreetcut+"=1", "STREETCUT_DATABASE=", "GOMAXPROCS=2"), log
	t.Cleanup(func() {
		p.kill()
		if t.Failed() {
			t.Logf("%v:\n%s", args, p.log())
		}
		_ = log.Close()
	})
	return p
}

func (p *process) log() string { return string(sure.Get(os.ReadFile(p.logFile))) }

// says waits for a text in the log.
func (p *process) says(text string) {
	p.t.Helper()
	eventually(p.t, text, 20*time.Millisecond, func() bool { return strings.Contains(p.log(), text) })
}

// kill is kill -9.
func (p *process) kill() {
	if p.Process != nil && p.ProcessState == nil {
		_, _ = p.Process.Kill(), p.Wait()
	}
}

// impatient spares a test the wait for a dead worker.
const impatient = "--patience=2s"

func serverCommand(t *testing.T, home string, args ...string) *process {
	return command(t, home, append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)
}

func serve(t *testing.T, home string, args ...string) *server {
	t.Helper()
	return serverCommand(t, home, args...).listening()
}

// listening starts a server, and waits for its link.
func (p *process) listening() *server {
	p.t.Helper()
	stdout := sure.Get(p.StdoutPipe())
	check(p.t, p.Start())
	var link string
	_, err := fmt.Fscanf(bufio.NewReader(stdout), "streetcut is at %s", &link)
	check(p.t, err)
	return &server{p, strings.TrimSuffix(link, "/")}
}
