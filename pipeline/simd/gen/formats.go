package main

// halves returns words of two bfloat16: the top half of lo below the top half of hi.
func (g *gen) halves(lo, hi vec) vec {
	return g.or(g.shiftRight(lo, 16), g.and(hi, g.bits(0xffff0000)))
}

// shorts returns words of two int16, where lo has no bits above its 16.
func (g *gen) shorts(lo, hi vec) vec { return g.or(lo, g.apply(g.VPSLLD, hi, immediate(16))) }

// rounded adds half of bfloat16's last place, so that dropping the low half rounds to nearest.
func (g *gen) rounded(x vec) vec { return g.addInt(x, g.bits(0x8000)) }

func (g *gen) formats() {
	g.kernel("narrow", func() {
		dst, x := g.pointer("dst"), g.pointer("x")
		g.flat("dst", func(element func(gp) mem) {
			g.storeNarrow(sized(element(dst), 2), g.shiftRight(g.rounded(g.load(element(x))), 16), 2)
		})
	})
	g.kernel("widen", func() {
		dst, x := g.pointer("dst"), g.pointer("x")
		g.flat("dst", func(element func(gp) mem) {
			low := g.fill(g.group, func(i int, r op) { g.VPMOVZXWD(sized(element(x), 2).Offset(2*g.lanes*i), r) })
			g.store(element(dst), g.apply(g.VPSLLD, low, immediate(16)))
		})
	})
	g.kernel("pair", func() {
		g.mapping("dst", []string{"x", "y"}, func(in ...vec) vec { return g.halves(g.rounded(in[0]), g.rounded(in[1])) })
	})
	g.kernel("quantise", g.quantise)
	g.kernel("toInt16", func() {
		dst, x, scale := g.pointer("dst"), g.pointer("x"), g.scalar("scale")
		g.flat("dst", func(element func(gp) mem) {
			g.storeNarrow(sized(element(dst), 2), g.and(g.toInt(g.mul(g.load(element(x)), scale)), g.bits(0xffff)), 2)
		})
	})
	g.kernel("pairInt16", func() {
		scale := g.scalar("scale")
		g.mapping("dst", []string{"x", "y"}, func(in ...vec) vec {
			return g.shorts(g.and(g.toInt(g.mul(in[0], scale)), g.bits(0xffff)), g.toInt(g.mul(in[1], scale)))
		})
	})
	g.kernel("largest", func() {
		// As integers, magnitudes keep their order and NaN is above them all.
		larger := func(a, b vec) vec { return g.apply(g.VPMAXSD, a, b) }
		x, top := g.pointer("x"), g.variable(g.bits(0))
		g.flat("x", func(element func(gp) mem) { g.set(top, larger(g.abs(g.load(element(x))), top[:g.group])) })
		g.result(0, g.reduce(top, larger))
	})
}

// hadamard returns the Walsh-Hadamard transform of the 64 values at m, a register each.
func (g *gen) hadamard(m mem) []vec {
	v := make([]vec, span/g.lanes)
	for i := range v {
		v[i] = g.load(m.Offset(4 * g.lanes * i))
	}
	for distance := 1; distance < g.lanes; distance *= 2 {
		sign := g.perLane(func(i int) float32 { return float32(1 - 2*(i/distance%2)) })
		for i := range v {
			v[i] = g.fma(v[i], sign, g.swapLanes(v[i], distance))
		}
	}
	for distance := 1; distance < len(v); distance *= 2 {
		for i := range v {
			if i&distance == 0 {
				v[i], v[i+distance] = g.add(v[i], v[i+distance]), g.sub(v[i], v[i+distance])
			}
		}
	}
	return v
}

func (g *gen) quantise() {
	dst, x := g.pointer("dst"), g.pointer("x")
	g.group = 1
	top := g.variable(g.number(1e-20))
	g.eachPlane("x", func(plane func(mem) mem) {
		for i, v := range g.hadamard(plane(at(x))) {
			g.store(plane(at(x)).Offset(4*g.lanes*i), v)
			g.set(top, g.max(g.abs(v), top))
		}
	})
	top = g.reduce(top, g.max)
	g.result(0, g.mul(top, g.number(1./127/8)))
	scale, flip := g.div(g.number(127), top), g.scalar("flip")
	g.group = g.widest()
	sum := g.variable(g.number(0))
	g.flat("x", func(element func(gp) mem) {
		q := g.toInt(g.mul(g.load(element(x)), scale))
		g.set(sum, g.addInt(sum[:g.group], q))
		g.storeNarrow(sized(element(dst), 1), g.and(g.addInt(q, flip), g.bits(0xff)), 1)
	})
	g.result(1, g.toFloat(g.reduce(sum, g.addInt)))
}
