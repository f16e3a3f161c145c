package budget

import "syscall"

func processLimit() uint64 {
	var data, space syscall.Rlimit // reading these two cannot fail
	_, _ = syscall.Getrlimit(syscall.RLIMIT_DATA, &data), syscall.Getrlimit(syscall.RLIMIT_AS, &space)
	const reserved = 1 << 30 // address space that Go takes and never uses
	return min(data.Cur, space.Cur-min(space.Cur/2, reserved))
}
