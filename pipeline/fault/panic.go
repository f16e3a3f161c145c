package fault

import (
	"fmt"
	"runtime/debug"
)

// Panic is a bug that ended one piece of work and not the process. Its kind is None.
type Panic struct {
	Value any
	Stack string
}

func (p *Panic) Error() string { return fmt.Sprint("internal error: ", p.Value) }

// Guard calls work, and returns a panic in it as a *Panic.
func Guard(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			if p, ok := r.(*Panic); ok { // passed on from another goroutine
				err = p
			} else {
				err = &Panic{r, string(debug.Stack())}
			}
		}
	}()
	return work()
}
