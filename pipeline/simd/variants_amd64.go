package simd

import "github.com/klauspost/cpuid/v2"

func vectorVariants() []variant {
	var found []variant
	add := func(v variant, needs ...cpuid.FeatureID) {
		if !cpuid.CPU.Supports(needs...) {
			return
		}
		if v.quantised != Int8 {
			v.productInt8 = twins.productInt8
		}
		if v.reduced != BFloat16 {
			v.productBF16 = twins.productBF16
		}
		found = append(found, v)
	}
	if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL) {
		add(variant{"avx512-bf16", 64, kernelsAVX512, Int8, BFloat16}, cpuid.AVX512VNNI, cpuid.AVX512BF16)
		add(variant{"avx512-vnni", 64, kernelsAVX512, Int8, Float32}, cpuid.AVX512VNNI)
		add(variant{"avx512", 64, kernelsAVX512, Float32, Float32})
	}
	add(variant{"avx2-vnni", 16, kernelsAVX2, Int8, Int16}, cpuid.AVX2, cpuid.FMA3, cpuid.AVXVNNI)
	add(variant{"avx2", 16, kernelsAVX2, Int16, Int16}, cpuid.AVX2, cpuid.FMA3)
	return found
}
