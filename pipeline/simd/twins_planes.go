package simd

import "math"

func planeMinGo(low, x []float32) {
	for i, v := range x {
		low[i%Span] = min(low[i%Span], v)
	}
}

func planeSubGo(dst, x, by []float32) {
	for i, v := range x {
		dst[i] = v - by[i%Span]
	}
}

func planeMulGo(dst, x, by []float32) {
	for i, v := range x {
		dst[i] = v * by[i%Span]
	}
}

func planeMulAddGo(dst, x, by []float32) {
	for i, v := range x {
		dst[i] += v * by[i%Span]
	}
}

func planeExpGo(dst, x, low []float32) {
	for i, v := range x {
		dst[i] = boundedExp(low[i%Span] - v)
	}
}

// planeExpBF16Go is planeExp with each two planes of the result cut to bfloat16 and packed into one.
func planeExpBF16Go(dst, x, low []float32) {
	for i := range dst {
		even := 2*i - i%Span
		first, second := boundedExp(low[i%Span]-x[even]), boundedExp(low[i%Span]-x[even+Span])
		dst[i] = math.Float32frombits(math.Float32bits(first)>>16 | math.Float32bits(second)&^0xffff)
	}
}

// expSteps is the integer that stands for 1 in planeExpInt16.
const expSteps = 1 << 12

// planeExpInt16Go is planeExpBF16Go for int16. No x may be below low.
func planeExpInt16Go(dst, x, low []float32) {
	for i := range dst {
		even := 2*i - i%Span
		first, second := boundedExp(low[i%Span]-x[even]), boundedExp(low[i%Span]-x[even+Span])
		As[uint32](dst)[i] = nearestInt16(expSteps*first) | nearestInt16(expSteps*second)<<16
	}
}

func planeSoftminGo(dst, x, low, _ []float32) {
	planeExpGo(dst, x, low)
	var sum [Span]float32
	for i, v := range dst {
		sum[i%Span] += v
	}
	for i := range dst {
		dst[i] /= sum[i%Span]
	}
}

func planeDotGo(x, y, weight []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i] * weight[i%Span]
	}
	return sum
}

func planeArgMinGo(dst []uint8, x []float32, sign float32) {
	clear(dst[:Span])
	for i, v := range x {
		if column := i % Span; sign*v < sign*x[int(dst[column])*Span+column] {
			dst[column] = uint8(i / Span)
		}
	}
}

func planeOneHotGo(dst []float32, index []uint8) {
	clear(dst)
	for column, plane := range index[:Span] {
		if i := int(plane)*Span + column; i < len(dst) {
			dst[i] = 1
		}
	}
}

func planeBelowGo(dst []uint8, x, level []float32) {
	clear(dst[:len(x)/Span])
	for i, v := range x {
		if v < level[i%Span] {
			dst[i/Span] = 1
		}
	}
}

func planeProjectGo(dst, y, g, scale, level []float32) {
	for column := range Span {
		tau := float32(math.Inf(-1))
		for i := column; i < len(dst); i += Span {
			dst[i] = y[i] - g[i]/scale[column]
			tau = max(tau, dst[i]-1)
		}
		for rise := float32(1); rise > 1e-6; tau += rise {
			excess, count := float32(-1), float32(0)
			for i := column; i < len(dst); i += Span {
				if dst[i] > tau {
					excess, count = excess+dst[i]-tau, count+1
				}
			}
			rise = excess / count
		}
		for i := column; i < len(dst); i += Span {
			dst[i] = max(dst[i]-tau, 0)
		}
		level[column] = -tau * scale[column]
	}
}

func convolveGo(dst []float32, dstStep int, src []float32, srcStep, tapStep int, taps []float32, planes int) {
	for p := range planes {
		var sum [Span]float32
		for t, tap := range taps {
			mixGo(sum[:], sum[:], src[p*srcStep+t*tapStep:], 1, tap)
		}
		copy(dst[p*dstStep:], sum[:])
	}
}
