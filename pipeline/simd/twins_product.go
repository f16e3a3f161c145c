package simd

import "math"

var twins = kernels{
	product: productGo, productBF16: productBF16Go, productInt8: productInt8Go,

	mix: mixGo, mul: mulGo, gate: gateGo, dot: dotGo, gelu: geluGo, exp: expGo, log: logGo,
	inverseRoot: inverseRootGo, norm: normGo, adam: adamGo, addBytes: addBytesGo, toBytes: toBytesGo,

	narrow: narrowGo, widen: widenGo, pair: pairGo, quantise: quantiseGo,

	interleave: func(dst []float32, dstRow int, src []float32, srcRow, cols int) {
		transposeGo(dst, dstRow, src, srcRow, 4, cols)
	},
	deinterleave: func(dst []float32, dstRow int, src []float32, srcRow, rows int) {
		transposeGo(dst, dstRow, src, srcRow, rows, 4)
	},

	planeMin: planeMinGo, planeSub: planeSubGo, planeMul: planeMulGo, planeMulAdd: planeMulAddGo,
	planeExp: planeExpGo, planeExpBF16: planeExpBF16Go, planeUnit: planeUnitGo, planeDot: planeDotGo,
	planeArgMin: planeArgMinGo, planeOneHot: planeOneHotGo, planeBelow: planeBelowGo,
	planeProject: planeProjectGo, convolve: convolveGo,

	embed: embedGo, splat: splatGo, slice: sliceGo, blur: blurGo,
}

// each runs the tile's formula with a function that adds one word of a times a row of b to the sums.
func (t *tile) each(multiply func(sums []float32, a float32, b []float32), scale func(sums []float32, row int)) {
	sums := make([]float32, t.cols)
	for i := range t.rows {
		clear(sums)
		for n, tap := range t.taps {
			for k := range t.depth {
				multiply(sums, t.a[tap+i*t.aRow+k*t.aStep], t.b[(n*t.depth+k)*t.bStep:][:t.cols])
			}
		}
		if scale != nil {
			scale(sums, i)
		}
		for j, sum := range sums {
			if t.bias != nil {
				sum += t.bias[j]
			}
			if t.add != nil {
				sum += t.add[i*t.cRow+j]
			}
			t.c[i*t.cRow+j] = max(t.floor, sum)
		}
	}
}

func productGo(t tile) {
	t.each(func(sums []float32, a float32, b []float32) {
		for j := range sums {
			sums[j] += a * b[j]
		}
	}, nil)
}

func productBF16Go(t tile) {
	low := func(word float32) float32 { return math.Float32frombits(math.Float32bits(word) << 16) }
	high := func(word float32) float32 { return math.Float32frombits(math.Float32bits(word) &^ 0xffff) }
	t.each(func(sums []float32, a float32, b []float32) {
		for j := range sums {
			sums[j] += low(a)*low(b[j]) + high(a)*high(b[j])
		}
	}, nil)
}

// productInt8Go takes the bytes of a as unsigned and those of b as signed.
func productInt8Go(t tile) {
	t.each(func(sums []float32, a float32, b []float32) {
		for j := range sums {
			for shift := 0; shift < 32; shift += 8 {
				As[int32](sums)[j] += int32(uint8(math.Float32bits(a)>>shift)) * int32(int8(math.Float32bits(b[j])>>shift))
			}
		}
	}, func(sums []float32, row int) {
		for j, sum := range As[int32](sums) {
			sums[j] = float32(sum+int32(t.bOffset[j])) * t.aScale[row] * t.bScale[j]
		}
	})
}

func toBF16(x float32) uint32 { return (math.Float32bits(x) + 0x8000) >> 16 }

func narrowGo(dst []uint16, x []float32) {
	for i := range dst {
		dst[i] = uint16(toBF16(x[i]))
	}
}

func widenGo(dst []float32, x []uint16) {
	for i := range dst {
		dst[i] = math.Float32frombits(uint32(x[i]) << 16)
	}
}

// pairGo makes words of two bfloat16, x in the low half.
func pairGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = math.Float32frombits(toBF16(x[i]) | toBF16(y[i])<<16)
	}
}

// quantiseGo rotates x in place and writes it as bytes plus flip. It returns the value of one step
// and the sum of the steps.
func quantiseGo(dst, x []float32, flip uint32) (scale, sum float32) {
	for distance := 1; distance < Span; distance *= 2 {
		for i := range x {
			if i&distance == 0 {
				x[i], x[i+distance] = x[i]+x[i+distance], x[i]-x[i+distance]
			}
		}
	}
	top := float32(1e-20)
	for _, v := range x {
		top = max(top, v, -v)
	}
	for i, v := range x {
		steps := math.RoundToEven(float64(v * (127 / top)))
		As[uint8](dst)[i] = uint8(int(steps) + int(flip))
		sum += float32(steps)
	}
	return top / 127 / 8, sum // the rotation's norm is √64
}

func transposeGo(dst []float32, dstRow int, src []float32, srcRow, rows, cols int) {
	for i := range rows {
		for j := range cols {
			dst[j*dstRow+i] = src[i*srcRow+j]
		}
	}
}
