// Package testenv finds what some tests need from outside the repository. Where it is missing the
// test is skipped with a message, unless CI is set: then it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Missing ends a test that lacks something: it skips, or fails if CI is set.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Getenv returns a variable that the test cannot do without; what says what it must name.
func Getenv(t testing.TB, name, what string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		Missing(t, "set %s to %s", name, what)
	}
	return value
}

// Shared returns the path of a file in the folder of real photos that may not be redistributed:
// STREETCUT_SHARED, or else "shared" beside the repository.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("STREETCUT_SHARED")
	if dir == "" {
		goMod := run(t, exec.Command("go", "env", "GOMOD"))
		dir = filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), "..", "shared")
	}
	path := filepath.Join(dir, filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "%v: set STREETCUT_SHARED to the folder that holds it", err)
	}
	return path
}

// Python runs a script with the interpreter that STREETCUT_PYTHON names, and returns what it prints.
func Python(t testing.TB, script string, args ...string) []byte {
	t.Helper()
	python := Getenv(t, "STREETCUT_PYTHON", "a Python that has the packages this test compares with")
	return run(t, exec.Command(python, append([]string{"-c", script}, args...)...))
}

// Program runs one from a Debian package, and returns what it prints.
func Program(t testing.TB, debianPackage, name string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		Missing(t, "install %s, for %s", debianPackage, name)
	}
	return run(t, exec.Command(name, args...))
}

func run(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd.Path, err, out, &stderr)
	}
	return out
}

// Backbone returns the path of DINOv2-small's weights, which STREETCUT_BACKBONE must name.
func Backbone(t testing.TB) string {
	t.Helper()
	return Getenv(t, "STREETCUT_BACKBONE", "the model.safetensors of facebook/dinov2-small")
}

// SAM returns the path of Segment Anything's weights, which STREETCUT_SAM must name.
func SAM(t testing.TB) string {
	t.Helper()
	return Getenv(t, "STREETCUT_SAM", "the model.safetensors of facebook/sam-vit-base")
}
