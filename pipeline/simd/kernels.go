package simd

// This file imports nothing: the generator type-checks it alone to learn the signatures.

const (
	// Lanes is the multiple that lengths have inside the kernels: one AVX-512 vector, two of AVX2 or four of NEON.
	Lanes = 16
	// Span is the length of a plane. The plane kernels work on Span independent columns at once.
	Span = 64
	// MaxDimensions is the most that a lattice has. A point has a corner for each, and one more.
	MaxDimensions = 16

	cornersAtOnce = 6 // that splat and slice have registers for
	tileRows      = 6 // rows of the product that one pass over the depth keeps in registers
)

// tile is one panel of a matrix product, counted in 32-bit words:
//
//	c[i*cRow+j] = max(floor, bias[j] + add[i*cRow+j] + Σ_t Σ_k a[taps[t]+i*aRow+k*aStep] · b[(t*depth+k)*bStep+j])
//
// In the integer formats the sum starts at bOffset[j] and is then multiplied by aScale[i]·bScale[j].
type tile struct {
	a, b, c, bias, add      []float32
	aScale, bScale, bOffset []float32
	taps                    []int
	aRow, aStep, depth      int
	bStep, cRow, rows, cols int
	floor                   float32
}

// AdamRates are the numbers of one AdamW update.
type AdamRates struct {
	Scale        float32 // multiplies the gradient first: clipping
	Beta1, Beta2 float32
	Rate         float32 // learning rate / (1 − β₁ᵗ)
	Unbias       float32 // 1 / (1 − β₂ᵗ)
	Epsilon      float32
	Keep         float32 // 1 − learning rate · weight decay
	Follow       float32 // how far the average moves toward the new weight
}

// kernels is one implementation of every hot loop. The Go twins in twins_*.go say what each does.
type kernels struct {
	product      func(t tile)
	productBF16  func(t tile)
	productInt8  func(t tile)
	productInt16 func(t tile)

	mix         func(dst, x, y []float32, a, b float32)
	mul         func(dst, x, y []float32)
	gate        func(dst, x, y []float32)
	dot         func(x, y []float32) float32
	gelu        func(x []float32)
	exp         func(dst, x []float32)
	log         func(dst, x []float32)
	inverseRoot func(dst, x []float32)
	norm        func(dst, x []float32, epsilon float32)
	adam        func(w, grad, m, v, average []float32, r AdamRates)
	toBytes     func(dst []uint8, x []float32)
	addBytes    func(dst []float32, x []uint8, a float32)

	narrow    func(dst []uint16, x []float32)
	widen     func(dst []float32, x []uint16)
	pair      func(dst, x, y []float32)
	quantise  func(dst, x []float32, flip uint32) (scale, sum float32)
	toInt16   func(dst []uint16, x []float32, scale float32)
	pairInt16 func(dst, x, y []float32, scale float32)
	largest   func(x []float32) float32

	interleave   func(dst []float32, dstRow int, src []float32, srcRow, cols int)
	deinterleave func(dst []float32, dstRow int, src []float32, srcRow, rows int)

	planeMin      func(low, x []float32)
	planeSub      func(dst, x, by []float32)
	planeMul      func(dst, x, by []float32)
	planeMulAdd   func(dst, x, by []float32)
	planeExp      func(dst, x, low []float32)
	planeExpBF16  func(dst, x, low []float32)
	planeExpInt16 func(dst, x, low []float32)
	planeSoftmin  func(dst, x, low, ahead []float32)
	planeDot      func(x, y, weight []float32) float32
	planeArgMin   func(dst []uint8, x []float32, sign float32)
	planeOneHot   func(dst []float32, index []uint8)
	planeBelow    func(dst []uint8, x, level []float32)
	planeProject  func(dst, y, g, scale, level []float32)
	convolve      func(dst []float32, dstStep int, src []float32, srcStep, tapStep int, taps []float32, planes int)

	channels func(dst []float32, rgba []uint8)
	embed    func(low, high []uint32, weights, coordinates []float32, strides []uint32)
	splat    func(values []float32, width int, vertices, next []int32, weights, pixels []float32)
	slice    func(values []float32, width int, vertices, next []int32, weights, pixels []float32)
	blur     func(dst, own, before, after []float32, width int, neighbours []int32)
}
