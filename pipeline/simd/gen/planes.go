package main

import "math"

// planewise emits dst = f(x, by, dst) for every plane of x, where by is a single plane.
func (g *gen) planewise(name, by string, f func(x, by vec, dst mem) vec) {
	g.kernel(name, func() {
		g.columns(func(column func(string) mem, _ int) {
			dst, x, shared := column("dst"), column("x"), g.load(column(by))
			g.eachPlane("x", func(plane func(mem) mem) {
				g.store(plane(dst), f(g.load(plane(x)), shared, plane(dst)))
			})
		})
	})
}

// fold combines all planes of x into a variable.
func (g *gen) fold(x mem, start vec, combine func(a, b vec) vec) vec {
	all := g.variable(start)
	g.eachPlane("x", func(plane func(mem) mem) { g.set(all, combine(g.load(plane(x)), all)) })
	return all
}

func (g *gen) decay(x, low vec, polynomial []float64) vec {
	return g.exp2(g.mul(g.sub(low, x), g.number(math.Log2E)), polynomial)
}

func (g *gen) planes() {
	g.planewise("planeSub", "by", func(x, by vec, _ mem) vec { return g.sub(x, by) })
	g.planewise("planeMul", "by", func(x, by vec, _ mem) vec { return g.mul(x, by) })
	g.planewise("planeMulAdd", "by", func(x, by vec, dst mem) vec { return g.fma(x, by, g.load(dst)) })
	g.planewise("planeExp", "low", func(x, low vec, _ mem) vec { return g.decay(x, low, exact2) })
	byColumn := func(name string, body func(column func(string) mem, offset int)) {
		g.kernel(name, func() { g.columns(body) })
	}
	expPairs := func(name string, shift float64, pack func(lo, hi vec) vec) {
		byColumn(name, func(column func(string) mem, _ int) {
			dst, x := column("dst"), column("x")
			low, slope := g.fma(g.load(column("low")), g.number(math.Log2E), g.number(shift)), g.number(-math.Log2E)
			g.eachPlane("dst", func(plane func(mem) mem) {
				weight := func(m mem) vec { return g.exp2(g.fma(g.load(sized(plane(m), 8)), slope, low), coarse2) }
				g.store(plane(dst), pack(weight(x), weight(x.Offset(planeBytes))))
			})
		})
	}
	expPairs("planeExpBF16", 0, g.halves)
	expPairs("planeExpInt16", 12, func(lo, hi vec) vec { return g.shorts(g.toInt(lo), g.toInt(hi)) })
	byColumn("planeMin", func(column func(string) mem, _ int) {
		g.store(column("low"), g.fold(column("x"), g.load(column("low")), g.min))
	})
	byColumn("planeSoftmin", func(column func(string) mem, _ int) {
		dst, x, ahead, sum := column("dst"), column("x"), column("ahead"), g.variable(g.number(0))
		low := g.load(column("low"))
		g.eachPlane("x", func(plane func(mem) mem) {
			for line := 0; line < 4*g.group*g.lanes; line += 64 {
				g.PREFETCHT0(plane(ahead).Offset(line))
			}
			weight := g.decay(g.load(plane(x)), low, exact2)
			g.store(plane(dst), weight)
			g.set(sum, g.add(sum, weight))
		})
		scale := g.div(g.number(1), sum)
		g.eachPlane("x", func(plane func(mem) mem) { g.store(plane(dst), g.mul(g.load(plane(dst)), scale)) })
	})
	byColumn("planeArgMin", func(column func(string) mem, offset int) {
		x, sign := column("x"), g.scalar("sign")
		low, best, index := g.variable(g.number(math.Inf(1))), g.variable(g.bits(0)), g.variable(g.bits(0))
		g.eachPlane("x", func(plane func(mem) mem) {
			v := g.mul(g.load(plane(x)), sign)
			g.set(best, g.choose(g.less(v, low), index, best))
			g.set(low, g.min(v, low))
			g.set(index, g.addInt(index, g.bits(1)))
		})
		g.storeNarrow(at(g.pointer("dst")).Offset(offset), best, 1)
	})
	byColumn("planeOneHot", func(column func(string) mem, offset int) {
		dst, one := column("dst"), g.number(1)
		distance := g.toFloat(g.loadBytes(at(g.pointer("index")).Offset(offset)))
		g.eachPlane("dst", func(plane func(mem) mem) {
			g.store(plane(dst), g.max(g.number(0), g.sub(one, g.abs(distance))))
			g.set(distance, g.sub(distance, one))
		})
	})
	byColumn("planeProject", g.project)
	g.kernel("planeDot", func() {
		total := g.variable(g.number(0))
		g.columns(func(column func(string) mem, _ int) {
			x, y, sum := column("x"), column("y"), g.variable(g.number(0))
			g.eachPlane("x", func(plane func(mem) mem) { g.accumulate(sum, g.load(plane(x)), g.load(plane(y))) })
			g.accumulate(total, sum, g.load(column("weight")))
		})
		g.result(0, g.reduce(total, g.add))
	})
	g.kernel("planeBelow", func() {
		g.group = span / g.lanes
		dst, x, level := g.pointer("dst"), g.pointer("x"), g.pointer("level")
		g.eachPlane("x", func(plane func(mem) mem) {
			margin := g.fill(g.group, func(i int, r op) {
				g.VMOVUPS(plane(at(x)).Offset(4*g.lanes*i), r)
				g.VSUBPS(at(level).Offset(4*g.lanes*i), r, r)
			})
			for len(margin) > 1 {
				margin = g.min(margin[:len(margin)/2], margin[len(margin)/2:])
			}
			g.test(g.less(margin, g.number(0)))
			g.SETNE(at(dst))
			g.INCQ(dst)
		})
	})
	g.kernel("convolve", g.convolve)
}

// project finds the threshold τ of the simplex projection by Newton's method from below, which is
// Michelot's algorithm: τ only rises, and stops within one round per plane.
func (g *gen) project(column func(string) mem, _ int) {
	dst, y, gradient := column("dst"), column("y"), column("g")
	rate, tau := g.div(g.number(-1), g.load(column("scale"))), g.variable(g.number(math.Inf(-1)))
	g.eachPlane("dst", func(plane func(mem) mem) {
		v := g.fma(g.load(plane(gradient)), rate, g.load(plane(y)))
		g.store(plane(dst), v)
		g.set(tau, g.max(v, tau))
	})
	g.set(tau, g.sub(tau, g.number(1)))
	zero := g.number(0)
	g.repeat(g.JNZ, func() {
		excess, count := g.variable(g.number(-1)), g.variable(zero)
		g.eachPlane("dst", func(plane func(mem) mem) {
			above := g.max(g.sub(g.load(plane(dst)), tau), zero)
			g.set(excess, g.add(excess, above))
			g.set(count, g.add(count, g.choose(g.less(zero, above), g.number(1), zero)))
		})
		rise := g.div(excess, count)
		g.set(tau, g.add(tau, rise))
		g.test(g.less(g.number(1e-6), rise))
	})
	g.eachPlane("dst", func(plane func(mem) mem) { g.store(plane(dst), g.max(g.sub(g.load(plane(dst)), tau), zero)) })
	g.store(column("level"), g.mul(g.sub(zero, tau), g.load(column("scale"))))
}

func (g *gen) convolve() {
	g.group = span / g.lanes
	dst, src := g.pointer("dst"), g.pointer("src")
	dstStep, srcStep, tapStep := g.bytes("dstStep"), g.bytes("srcStep"), g.bytes("tapStep")
	g.times(g.arg("planes"), func() {
		sum, from, tap := g.variable(g.number(0)), g.copyOf(src), g.pointer("taps")
		g.times(g.arg("taps.len"), func() {
			weight := g.broadcast(at(tap))
			for i, s := range sum {
				g.VFMADD231PS(at(from).Offset(4*g.lanes*i), weight[0], s)
			}
			g.ADDQ(u8(4), tap)
			g.ADDQ(tapStep, from)
		})
		g.store(at(dst), sum)
		g.ADDQ(dstStep, dst)
		g.ADDQ(srcStep, src)
	})
}
