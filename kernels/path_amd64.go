package kernels

import "github.com/klauspost/cpuid/v2"

func assemblyPaths() []*path {
	var found []*path
	if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL) {
		if cpuid.CPU.Supports(cpuid.AVX512BF16) {
			found = append(found, newPath("avx512bf16", 16, 64, installAVX512, installAVX512BF16))
		}
		found = append(found, newPath("avx512", 16, 64, installAVX512))
	}
	if cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3) {
		found = append(found, newPath("avx2", 8, 16, installAVX2))
	}
	return found
}
