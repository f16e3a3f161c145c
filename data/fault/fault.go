// Package fault marks the errors that a user's input causes, so that a caller can tell them from
// the program's own failures, and from each other, without reading their text.
package fault

import (
	"errors"
	"fmt"
)

// Kind says what is wrong with an input.
type Kind int

// The kinds of fault.
const (
	None        Kind = iota // not the input's fault
	Malformed               // damaged, inconsistent or ambiguous
	Unsupported             // in a format that the program does not read
	TooLarge                // past a documented limit
)

// Error is an error whose message is fit to show to the person who gave the input.
type Error struct {
	Kind Kind
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf is fmt.Errorf for a fault of this kind.
func (k Kind) Errorf(format string, args ...any) error {
	return &Error{Kind: k, Err: fmt.Errorf(format, args...)}
}

// KindOf returns the kind of the first fault in err's chain, or None.
func KindOf(err error) Kind {
	if fault, ok := errors.AsType[*Error](err); ok {
		return fault.Kind
	}
	return None
}
