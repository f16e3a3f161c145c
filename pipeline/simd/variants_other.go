//go:build !amd64 && !arm64

package simd

func vectorVariants() []variant { return nil }
