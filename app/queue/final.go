package queue

import "streetcut/pipeline/fault"

// final is the error of a task that would only fail in the same way again.
type final struct{ error }

func (f final) Unwrap() error { return f.error }

// Final marks a task's error as one that trying again cannot mend.
func Final(err error) error { return final{err} }

// FinalIfInput is Final for an error that an input has caused, where nobody can change that input.
func FinalIfInput(err error) error {
	if fault.IsInput(err) {
		return Final(err)
	}
	return err
}
