// Package sure has the checks on errors that tests of many packages share.
package sure

import (
	"strings"
	"testing"
)

// OK ends the test if there is an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Get returns a call's value, and panics if it has failed.
func Get[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Refused checks that there is an error, and that it has this text in it.
func Refused(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error that says %q", err, text)
	}
}
