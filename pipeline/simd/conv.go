package simd

// Conv is a dilated convolution with zero padding that keeps the size of an H × W image.
// Its weights are Size × Size × In × Out. In and Out are multiples of Lanes.
type Conv struct {
	H, W, In, Out  int
	Size, Dilation int    // Size is odd
	Format         Format // not Int8
}

// convRun is about how many pixels one task takes.
const convRun = 192

func (c Conv) margin() int { return c.Size / 2 * c.Dilation }

// tapOffsets returns where each tap's pixel lies in a padded image of the given words a pixel.
func (c Conv) tapOffsets(words int) []int {
	taps := make([]int, c.Size*c.Size)
	for t := range taps {
		taps[t] = (t/c.Size*(c.W+2*c.margin()) + t%c.Size) * c.Dilation * words
	}
	return taps
}

// padded returns rows of an image with zeros to their left and right. write fills the inside of a row.
func (c Conv) padded(rows, words int, write func(dst []float32, row int)) []float32 {
	side, inside := c.margin()*words, c.W*words
	image := Borrow[float32](rows * (inside + 2*side))
	Ranges(rows, 1+(1<<14)/inside, func(from, to int) {
		for y := from; y < to; y++ {
			row := image[y*(inside+2*side):][:inside+2*side]
			clear(row[:side])
			write(row[side:side+inside], y)
			clear(row[side+inside:])
		}
	})
	return image
}

// Forward sets y = conv(x) + bias + residual, and then its negative values to 0 if relu is set.
// The bias and the residual may be nil.
func (c Conv) Forward(y, x, weights, bias, residual []float32, relu bool) {
	words, margin := c.Format.words(c.In), c.margin()
	paired := Borrow[float32](len(weights) / 2)
	xStep, weightStep := c.Format.commonStep(x, len(weights)/c.Out), c.Format.commonStep(weights, len(weights)/c.Out)
	t := tile{
		aRow: words, aStep: 1, taps: c.tapOffsets(words), depth: words,
		b: c.Format.pairRows(paired, weights, c.Out, weightStep), bStep: c.Out,
		cRow: c.Out, cols: c.Out, bias: bias, floor: noFloor,
	}
	pixels := max(48, convRun*64/c.In/tileRows*tileRows) // in a task, if the size is 1
	defer Return(paired, t.scaleBy(max(pixels, c.W), xStep, weightStep))
	if relu {
		t.floor = 0
	}
	run := func(a []float32, first, n int) {
		t := t
		t.a, t.c, t.rows = a, y[first*c.Out:], n
		if residual != nil {
			t.add = residual[first*c.Out:]
		}
		multiply(c.Format, t, 1)
	}
	if c.Size == 1 {
		Ranges(c.H*c.W, pixels, func(from, to int) {
			a := Borrow[float32]((to - from) * words)
			defer Return(a)
			c.Format.encodeBy(a, x[from*c.In:to*c.In], xStep)
			run(a, from, to-from)
		})
		return
	}
	image := c.padded(c.H+2*margin, words, func(dst []float32, row int) {
		row -= margin
		if row < 0 || row >= c.H {
			clear(dst)
			return
		}
		c.Format.encodeBy(dst, x[row*c.W*c.In:][:c.W*c.In], xStep)
	})
	defer Return(image)
	Parallel(c.H, func(row int) { run(image[row*(c.W+2*margin)*words:], row*c.W, c.W) })
}

// InputGradient sets dx from the gradient dy of the output: a convolution with the weights turned round.
func (c Conv) InputGradient(dx, dy, weights []float32) {
	turned, size := Borrow[float32](len(weights)), c.In*c.Out
	defer Return(turned)
	Parallel(c.Size*c.Size, func(t int) {
		Transpose(turned[len(weights)-(t+1)*size:], c.In, weights[t*size:], c.Out, c.In, c.Out)
	})
	c.In, c.Out = c.Out, c.In
	c.Forward(dx, dy, turned, nil, nil, false)
}

// WeightGradient sets dw[tap] = Σ_pixels x[pixel+tap]ᵀ·dy[pixel]. The sum runs over pixels, so in
// 16 bits a word pairs a pixel of the image's top half with the one half an image below it.
func (c Conv) WeightGradient(dw, x, dy []float32) {
	rows, margin := c.H, c.margin()
	if c.Format != Float32 {
		rows = (c.H + 1) / 2
	}
	band := make([]int, max(1, convRun/c.W))
	xStep, dyStep := c.Format.commonStep(x, 2*len(band)*c.W), c.Format.commonStep(dy, 2*len(band)*c.W)
	zeros := BorrowZeros[float32](c.W * max(c.In, c.Out))
	defer Return(zeros)
	encode := func(dst, image []float32, y int, step float32) {
		row := func(y int) []float32 {
			if y < 0 || y >= c.H {
				return zeros
			}
			return image[y*len(dst):]
		}
		if c.Format != Float32 {
			c.Format.pair(dst, row(y), row(y+rows), step)
		} else {
			copy(dst, row(y))
		}
	}
	left := c.padded(rows+2*margin, c.In, func(dst []float32, y int) { encode(dst, x, y-margin, xStep) })
	right := Conv{W: c.W}.padded(rows, c.Out, func(dst []float32, y int) { encode(dst, dy, y, dyStep) })
	defer Return(left, right)

	// A task owns some rows of dw, and passes over the image in bands that stay in cache.
	const group = 48
	taps, groups := c.tapOffsets(c.In), (c.In+group-1)/group
	stride, common := (c.W+2*margin)*c.In, tile{aRow: 1, aStep: c.In, depth: c.W, bStep: c.Out, cRow: c.Out, cols: c.Out, floor: noFloor}
	defer Return(common.scaleBy(group, xStep, dyStep))
	for i := range band {
		band[i] = i * stride
	}
	units := len(taps) * groups
	Ranges(units, (units+Threads()-1)/Threads(), func(from, to int) {
		for y := 0; y < rows; y += len(band) {
			for unit := from; unit < to; unit++ {
				tap, channel := unit/groups, unit%groups*group
				t := common
				t.a, t.taps, t.b = left[y*stride+taps[tap]+channel:], band[:min(len(band), rows-y)], right[y*c.W*c.Out:]
				t.c, t.rows = dw[(tap*c.In+channel)*c.Out:], min(group, c.In-channel)
				if y > 0 {
					t.add = t.c
				}
				multiply(c.Format, t, 1)
			}
		}
	})
}
