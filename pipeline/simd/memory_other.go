//go:build !linux

package simd

func preferHugePages([]uint8) {}
