package simd

import "math"

var twins = kernels{
	product: productGo, productBF16: productBF16Go, productInt8: productInt8Go, productInt16: productInt16Go,

	mix: mixGo, mul: mulGo, gate: gateGo, dot: dotGo, gelu: geluGo, exp: expGo, log: logGo,
	inverseRoot: inverseRootGo, norm: normGo, adam: adamGo, addBytes: addBytesGo, toBytes: toBytesGo,

	narrow: narrowGo, widen: widenGo, pair: pairGo, quantise: quantiseGo,
	toInt16: toInt16Go, pairInt16: pairInt16Go, largest: largestGo,

	interleave: func(dst []float32, dstRow int, src []float32, srcRow, cols int) {
		transposeGo(dst, dstRow, src, srcRow, 4, cols)
	},
	deinterleave: func(dst []float32, dstRow int, src []float32, srcRow, rows int) {
		transposeGo(dst, dstRow, src, srcRow, rows, 4)
	},

	planeMin: planeMinGo, planeSub: planeSubGo, planeMul: planeMulGo, planeMulAdd: planeMulAddGo,
	planeExp: planeExpGo, planeExpBF16: planeExpBF16Go, planeExpInt16: planeExpInt16Go,
	planeSoftmin: planeSoftminGo, planeDot: planeDotGo,
	planeArgMin: planeArgMinGo, planeOneHot: planeOneHotGo, planeBelow: planeBelowGo,
	planeProject: planeProjectGo, convolve: convolveGo,

	channels: channelsGo, embed: embedGo, splat: splatGo, slice: sliceGo, blur: blurGo,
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
	}, t.scaleIntegers)
}

func productInt16Go(t tile) {
	t.each(func(sums []float32, a float32, b []float32) {
		for j := range sums {
			for shift := 0; shift < 32; shift += 16 {
				As[int32](sums)[j] += int32(int16(math.Float32bits(a)>>shift)) * int32(int16(math.Float32bits(b[j])>>shift))
			}
		}
	}, t.scaleIntegers)
}

func (t *tile) scaleIntegers(sums []float32, row int) {
	for j, sum := range As[int32](sums) {
		sums[j] = float32(sum+int32(t.bOffset[j])) * t.aScale[row] * t.bScale[j]
	}
}

func transposeGo(dst []float32, dstRow int, src []float32, srcRow, rows, cols int) {
	for i := range rows {
		for j := range cols {
			dst[j*dstRow+i] = src[i*srcRow+j]
		}
	}
}
