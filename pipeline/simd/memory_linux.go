package simd

import "syscall"

func preferHugePages(memory []uint8) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice: small pages work too
}
