package main

import "math"

// Minimax polynomials for 2^f on [0, 1], with relative errors of 8e-8 and 8e-5.
var (
	exact2  = []float64{0.99999992506, 0.69315307320, 0.24015361705, 0.05582631805, 0.00898934009, 0.00187757667}
	coarse2 = []float64{0.99992521856, 0.69583354050, 0.22606715543, 0.07802452266}
)

// exp2 returns 2^t for t below 128. It stops at 2^-60, so that no later product is denormal.
func (g *gen) exp2(t vec, polynomial []float64) vec {
	t = g.max(g.number(-60), t)
	if g.wide() {
		const down = 9
		return g.apply(g.VSCALEFPS, g.polynomial(g.apply(g.VREDUCEPS, t, immediate(down)), polynomial...), t)
	}
	n := g.floor(t)
	p := g.polynomial(g.sub(t, n), polynomial...)
	return g.addInt(p, g.apply(g.VPSLLD, g.toInt(n), immediate(23)))
}

// log splits x into 2ⁿ·m with m in [√½, √2), and sums the series of 2·atanh((m−1)/(m+1)).
func (g *gen) log(x vec) vec {
	const rootHalf = 0x3f3504f3
	shifted := g.apply(g.VPSUBD, x, g.bits(rootHalf))
	n := g.toFloat(g.apply(g.VPSRAD, shifted, immediate(23)))
	m := g.addInt(g.and(shifted, g.bits(0x007fffff)), g.bits(rootHalf))
	s := g.div(g.sub(m, g.number(1)), g.add(m, g.number(1)))
	return g.fma(n, g.number(math.Ln2), g.mul(s, g.polynomial(g.mul(s, s), 2, 2./3, 2./5, 2./7, 2./9)))
}

// gelu returns x·Φ(x) = max(x, 0) − |x|·Φ(−|x|), with a polynomial for log₂ Φ(−a) on [0, 6].
func (g *gen) gelu(x vec) vec {
	a := g.min(g.number(6), g.abs(x))
	tail := g.exp2(g.polynomial(a, -0.999993058, -1.15120173, -0.458770875, -0.0534122404, 0.00808080693, -0.00076924777, 3.30960666e-05), exact2)
	return g.sub(g.max(g.number(0), x), g.mul(a, tail))
}

// mapping emits dst[i] = f(x[i]), or f(x[i], y[i]) and so on for more inputs.
func (g *gen) mapping(dst string, inputs []string, f func(in ...vec) vec) {
	to, from := g.pointer(dst), make([]gp, len(inputs))
	for k, name := range inputs {
		from[k] = g.pointer(name)
	}
	g.flat(dst, func(element func(gp) mem) {
		in := make([]vec, len(from))
		for k, p := range from {
			in[k] = g.load(element(p))
		}
		g.store(element(to), f(in...))
	})
}

func (g *gen) elementwise() {
	x, xy := []string{"x"}, []string{"x", "y"}
	g.kernel("mix", func() {
		a, b := g.scalar("a"), g.scalar("b")
		g.mapping("dst", xy, func(in ...vec) vec { return g.fma(in[0], a, g.mul(in[1], b)) })
	})
	g.kernel("mul", func() { g.mapping("dst", xy, func(in ...vec) vec { return g.mul(in[0], in[1]) }) })
	g.kernel("gate", func() {
		zero := g.number(0)
		g.mapping("dst", xy, func(in ...vec) vec { return g.choose(g.less(zero, in[1]), in[0], zero) })
	})
	g.kernel("gelu", func() { g.mapping("x", x, func(in ...vec) vec { return g.gelu(in[0]) }) })
	g.kernel("log", func() { g.mapping("dst", x, func(in ...vec) vec { return g.log(in[0]) }) })
	g.kernel("exp", func() {
		g.mapping("dst", x, func(in ...vec) vec {
			return g.exp2(g.min(g.number(127), g.mul(in[0], g.number(math.Log2E))), exact2)
		})
	})
	g.kernel("inverseRoot", func() {
		g.mapping("dst", x, func(in ...vec) vec { return g.div(g.number(1), g.sqrt(g.max(in[0], g.number(1e-30)))) })
	})
	g.kernel("dot", func() {
		x, y := g.pointer("x"), g.pointer("y")
		g.result(0, g.sumOver("x", func(sum vec, element func(gp) mem) {
			g.accumulate(sum, g.load(element(x)), g.load(element(y)))
		}))
	})
	g.kernel("addBytes", func() {
		dst, x, a := g.pointer("dst"), g.pointer("x"), g.scalar("a")
		g.flat("dst", func(element func(gp) mem) {
			g.store(element(dst), g.fma(g.toFloat(g.loadBytes(sized(element(x), 1))), a, g.load(element(dst))))
		})
	})
	g.kernel("toBytes", func() {
		dst, x := g.pointer("dst"), g.pointer("x")
		g.flat("dst", func(element func(gp) mem) {
			g.storeNarrow(sized(element(dst), 1), g.toInt(g.min(g.max(g.load(element(x)), g.number(0)), g.number(255))), 1)
		})
	})
	g.kernel("norm", g.norm)
	g.kernel("adam", g.adam)
}

// sized changes the size of the elements that an indexed address counts.
func sized(m mem, bytes uint8) mem {
	m.Scale = bytes
	return m
}

// sumOver returns the total of what body accumulates over a slice.
func (g *gen) sumOver(slice string, body func(sum vec, element func(gp) mem)) vec {
	sum := g.variable(g.number(0))
	g.flat(slice, func(element func(gp) mem) { body(sum, element) })
	return g.reduce(sum, g.add)
}

func (g *gen) norm() {
	length := g.XMM()
	g.VMOVQ(g.integer("x.len"), length)
	x, n, one := g.pointer("x"), g.toFloat(g.broadcast(length)), g.number(1)
	mean := g.div(g.sumOver("x", func(sum vec, element func(gp) mem) {
		g.accumulate(sum, g.load(element(x)), one)
	}), n)
	variance := g.div(g.sumOver("x", func(sum vec, element func(gp) mem) {
		d := g.sub(g.load(element(x)), mean)
		g.accumulate(sum, d, d)
	}), n)
	scale := g.div(one, g.sqrt(g.add(variance, g.scalar("epsilon"))))
	g.mapping("dst", []string{"x"}, func(in ...vec) vec { return g.mul(g.sub(in[0], mean), scale) })
}

func (g *gen) adam() {
	w, grad, m, v, average := g.pointer("w"), g.pointer("grad"), g.pointer("m"), g.pointer("v"), g.pointer("average")
	g.flat("w", func(element func(gp) mem) {
		// blend stores and returns keep·old + (1 − keep)·x.
		blend := func(p gp, x, keep vec) vec {
			blended := g.fma(g.sub(g.load(element(p)), x), keep, x)
			g.store(element(p), blended)
			return blended
		}
		d := g.fma(g.load(element(grad)), g.scalar("r.Scale"), g.number(1e-15))
		first := blend(m, d, g.scalar("r.Beta1"))
		second := blend(v, g.mul(d, d), g.scalar("r.Beta2"))
		root := g.add(g.sqrt(g.mul(second, g.scalar("r.Unbias"))), g.scalar("r.Epsilon"))
		step := g.div(g.mul(first, g.scalar("r.Rate")), root)
		weight := g.sub(g.mul(g.load(element(w)), g.scalar("r.Keep")), step)
		g.store(element(w), weight)
		blend(average, weight, g.sub(g.number(1), g.scalar("r.Follow")))
	})
}
