package cache

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"
)

func TestADamagedValueIsMissing(t *testing.T) {
	c := New(t.TempDir(), 1<<20)
	for _, damage := range [][]byte{nil, []byte("val"), []byte("valve1234")} {
		if err := c.Put("key", []byte("value")); err != nil || string(c.Get("key", nil)) != "value" {
			t.Fatalf("got %q, %v", c.Get("key", nil), err)
		}
		if err := os.WriteFile(c.path("key"), damage, 0o644); err != nil || c.Get("key", nil) != nil {
			t.Errorf("%q: got %q, %v", damage, c.Get("key", nil), err)
		}
	}
}

func TestTheValuesUsedLongestAgoGo(t *testing.T) {
	c := New(t.TempDir(), 10_000)
	for i := range 40 {
		when := time.Now().Add(time.Duration(i-60) * time.Minute)
		if err := c.Put(fmt.Sprint(i), bytes.Repeat([]byte{1}, 996)); err != nil || os.Chtimes(c.path(fmt.Sprint(i)), when, when) != nil {
			t.Fatal(err)
		}
		c.Has("0")
	}
	if files, _ := os.ReadDir(c.dir); len(files) > 10 || !c.Has("0") || c.Has("1") || !c.Has("39") {
		t.Errorf("%d files are left", len(files))
	}
}
