package fault

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestKindAndCauseSurviveWrapping(t *testing.T) {
	err := fmt.Errorf("a.jpg: %w", Malformed.Errorf("cut short: %w", io.ErrUnexpectedEOF))
	if KindOf(err) != Malformed || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%v: kind %d", err, KindOf(err))
	}
	if KindOf(io.EOF) != None || KindOf(nil) != None {
		t.Error("an ordinary error counts as a fault")
	}
}
