package experiment

import (
	"context"
	"errors"
	"strings"
	"testing"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

type blanks int

func (n blanks) Len() int                       { return int(n) }
func (blanks) Key(int) string                   { return "" }
func (blanks) Load(int) (*scene.Example, error) { return &scene.Example{}, nil }

func TestAPanicOverOnePhotoIsTheErrorOfTheWhole(t *testing.T) {
	err := Each(t.Context(), blanks(10), func(_ context.Context, i int, _ *scene.Example) error {
		if i == 4 {
			panic("a bug")
		}
		return nil
	})
	if p, ok := errors.AsType[*fault.Panic](err); !ok || p.Error() != "internal error: a bug" || !strings.Contains(p.Stack, "scoring_test.go") {
		t.Errorf("got %v", err)
	}
}
