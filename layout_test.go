package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/testenv"
)

// layers ranks the top-level folders. Code imports from its own folder and from those of lower rank.
var layers = map[string]int{
	"pipeline": 1, "data": 2, "app": 3, "static": 3, "templates": 4, "handlers": 5, "web": 6, "cli": 7, "bench": 8, "docs": 8, "python": 8,
}

// lines runs a command with more variables, and returns what it prints.
func lines(t *testing.T, env []string, name string, args ...string) []string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == '\n' || c == 0 })
}

func TestImportsPointOneWay(t *testing.T) {
	const eachImport = `{{range .Imports}}{{$.ImportPath}} {{.}}{{"\n"}}{{end}}`
	inside, seen := regexp.MustCompile(`^streetcut/(\w+)\S* streetcut/(\w+)`), 0
	inData := regexp.MustCompile(`^streetcut/data\S* streetcut/pipeline/(crf|metrics|ncut|train)$`)
	outside := regexp.MustCompile(`^streetcut/pipeline\S* (net/http|database/sql)`)
	for _, line := range lines(t, nil, "go", "list", "-deps", "-f", eachImport, ".", "./bench/...") {
		if outside.MatchString(line) {
			t.Errorf("%s: pipeline only computes", line)
		}
		if inData.MatchString(line) {
			t.Errorf("%s: data has only formats and storage", line)
		}
		if m := inside.FindStringSubmatch(line); m != nil && m[1] != m[2] {
			seen++
			if layers[m[2]] >= layers[m[1]] {
				t.Errorf("%s: %s may not import %s", line, m[1], m[2])
			}
		}
	}
	if seen == 0 {
		t.Error("found no imports")
	}
}

func TestThereAreNoOtherTopLevelFolders(t *testing.T) {
	if _, err := os.Stat(".git"); err != nil {
		testenv.Missing(t, "%v: this test needs a git checkout", err)
	}
	for _, file := range lines(t, nil, "git", "ls-files", "-z") {
		if folder, _, ok := strings.Cut(file, "/"); ok && layers[folder] == 0 && !strings.HasPrefix(folder, ".") {
			t.Errorf("%s is in none of the folders of docs/architecture.md", file)
		}
	}
}

func TestTheNoticesListTheLinkedModules(t *testing.T) {
	notices, err := os.ReadFile("THIRD_PARTY_NOTICES.md")
	if err != nil {
		t.Fatal(err)
	}
	var listed, linked []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\S+)` \\| \\w").FindAllStringSubmatch(string(notices), -1) {
		listed = append(listed, row[1])
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		linked = append(linked, lines(t, []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=amd64"},
			"go", "list", "-tags=nodynamic", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", ".")...)
	}
	slices.Sort(linked)
	for _, module := range slices.Compact(slices.Clone(linked)) {
		if !slices.Contains(listed, module) {
			t.Errorf("add %s and its licence to THIRD_PARTY_NOTICES.md", module)
		}
	}
	for _, module := range listed {
		if !slices.Contains(linked, module) {
			t.Errorf("take %s out of THIRD_PARTY_NOTICES.md", module)
		}
	}
}
