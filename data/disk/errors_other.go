//go:build !windows

package disk

import "syscall"

var fullDisk = []error{syscall.ENOSPC, syscall.EDQUOT}

// inUse is empty, as an open file can be replaced.
var inUse []error
