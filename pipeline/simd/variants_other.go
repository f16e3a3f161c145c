//go:build !amd64

package simd

func vectorVariants() []variant { return nil }
