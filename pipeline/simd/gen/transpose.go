package main

// transposeQuads transposes the 4×4 block in each 128-bit part of four registers.
func (g *gen) transposeQuads(r vec) vec {
	left, right := vec{r[0], r[2]}, vec{r[1], r[3]}
	low, high := g.apply(g.VUNPCKLPS, left, right), g.apply(g.VUNPCKHPS, left, right)
	left, right = vec{low[0], high[0]}, vec{low[1], high[1]}
	low, high = g.apply(g.VUNPCKLPD, left, right), g.apply(g.VUNPCKHPD, left, right)
	return vec{low[0], high[0], low[1], high[1]}
}

// fourRows returns a function that addresses the four rows from p.
func (g *gen) fourRows(p gp, stride string) (row func(i int) mem, step gp) {
	one, three := g.bytes(stride), g.GP64()
	g.LEAQ(at(one).Idx(one, 2), three)
	return func(i int) mem { return []mem{at(p), at(p).Idx(one, 1), at(p).Idx(one, 2), at(p).Idx(three, 1)}[i] }, one
}

// transposeLoop walks four long rows and, beside them, the many short rows of their transpose.
// move gets the long rows, and a function that visits the short rows that one register's worth covers.
func (g *gen) transposeLoop(long, short, count string, move func(row func(int) mem, quads func(visit func(i, part int, m mem)))) {
	p, q := g.pointer(long), g.pointer(short)
	longRow, _ := g.fourRows(p, long+"Row")
	shortRow, step := g.fourRows(q, short+"Row")
	g.while(g.counter(), g.lanes, g.arg(count), func() {
		move(longRow, func(visit func(i, part int, m mem)) {
			for part := range g.lanes / 4 {
				for i := range 4 {
					visit(i, part, shortRow(i))
				}
				g.LEAQ(at(q).Idx(step, 4), q)
			}
		})
		g.ADDQ(u8(4*g.lanes), p)
	})
}

func (g *gen) transposes() {
	g.kernel("interleave", func() {
		g.transposeLoop("src", "dst", "cols", func(row func(int) mem, quads func(func(i, part int, m mem))) {
			r := g.transposeQuads(g.fill(4, func(i int, dst op) { g.VMOVUPS(row(i), dst) }))
			quads(func(i, part int, m mem) {
				switch {
				case part == 0:
					g.VMOVUPS(xmm(r[i]), m)
				case g.wide():
					g.VEXTRACTF32X4(u8(part), r[i], m)
				default:
					g.VEXTRACTF128(u8(part), r[i], m)
				}
			})
		})
	})
	g.kernel("deinterleave", func() {
		g.transposeLoop("dst", "src", "rows", func(row func(int) mem, quads func(func(i, part int, m mem))) {
			r := g.fill(4, func(int, op) {})
			quads(func(i, part int, m mem) {
				switch {
				case g.neon():
					g.VMOVUPS(m, r[i])
				case part == 0 && g.wide():
					g.VBROADCASTF32X4(m, r[i])
				case part == 0:
					g.VBROADCASTF128(m, r[i])
				case g.wide():
					g.VINSERTF32X4(u8(part), m, r[i], r[i])
				default:
					g.VINSERTF128(u8(part), m, r[i], r[i])
				}
			})
			for i, v := range g.transposeQuads(r) {
				g.VMOVUPS(v, row(i))
			}
		})
	})
}
