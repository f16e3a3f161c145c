package simd

import "github.com/klauspost/cpuid/v2"

// Every arm64 processor has NEON. The dot product of bytes came with Armv8.2.
func vectorVariants() []variant {
	dot := variant{"neon-dot", 16, kernelsNEON, Int8, Float32}
	dot.productBF16, dot.productInt16 = twins.productBF16, twins.productInt16
	plain := variant{"neon", 16, dot.kernels, Float32, Float32}
	plain.productInt8 = twins.productInt8
	if cpuid.CPU.Supports(cpuid.ASIMDDP) {
		return []variant{dot, plain}
	}
	return []variant{plain}
}
