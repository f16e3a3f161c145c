// Package fault marks the errors that a user can act on, so that a caller can tell them from the
// program's own failures, and from each other, without reading their text.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agnivade/levenshtein"
)

// Kind says what is wrong.
type Kind int

// The kinds of fault.
const (
	None        Kind = iota // the program's own failure
	Malformed               // an input is damaged, inconsistent or ambiguous
	Unsupported             // an input is in a format that the program does not read
	TooLarge                // an input is past a documented limit
	NotFound                // what was asked for does not exist
	Conflict                // the present state of things does not allow it
	Unavailable             // the program is busy, or its database is away; try again
	DiskFull                // there is no room to save it
	Download                // a file could not be fetched from another server
)

// Error is an error whose message is fit to show to the user.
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

// IsInput reports whether an input is at fault, so that the same input would fail again.
func IsInput(err error) bool {
	kind := KindOf(err)
	return kind == Malformed || kind == Unsupported || kind == TooLarge
}

// About puts the name of an input before a fault that it has caused, and returns any other error as it is.
func About(name string, err error) error {
	if !IsInput(err) {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Unknown returns a fault for the first of some options that is not known, with the one that is most like it.
func Unknown(given, known []string) error {
	for _, name := range slices.Sorted(slices.Values(given)) {
		if slices.Contains(known, name) {
			continue
		}
		distance := func(other string) int { return levenshtein.ComputeDistance(fmt.Sprintf("%.40s", name), other) }
		nearest := slices.MinFunc(known, func(a, b string) int { return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b)) })
		if 2*distance(nearest) > len(nearest) {
			return Malformed.Errorf("there is no option %.40q here", name)
		}
		return Malformed.Errorf("there is no option %.40q here; did you mean %q?", name, nearest)
	}
	return nil
}
