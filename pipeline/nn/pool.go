package nn

// MaxPool halves the height and width, keeping each channel's greatest value in 2×2 pixels.
func MaxPool(n Net, x Value) Value {
	four, shape := Unshuffle(n, x), Shape{x.H / 2, x.W / 2, x.C}
	// eachWinner visits every output with the position in four of its greatest input.
	eachWinner := func(four []float32, visit func(out, in int)) {
		for pixel := range shape.H * shape.W {
			for c := range x.C {
				first := 4*pixel*x.C + c
				best := first
				for i := first + x.C; i < first+4*x.C; i += x.C {
					if four[i] > four[best] {
						best = i
					}
				}
				visit(pixel*x.C+c, best)
			}
		}
	}
	return n.apply(operation{
		name: "maxPool", shape: shape,
		forward: func(y []float32, in [][]float32) { eachWinner(in[0], func(out, i int) { y[out] = in[0][i] }) },
		backward: func(n Net, _ int, _, dy Value) Value {
			return step(n, "maxPoolInput", four.Shape, func(dx, dy, x []float32) {
				clear(dx)
				eachWinner(x, func(out, i int) { dx[i] = dy[out] })
			}, dy, four)
		},
	}, four)
}
