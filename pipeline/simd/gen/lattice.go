package main

import "fmt"

func (g *gen) lattice() {
	g.kernel("embed", g.embed)
	g.kernel("splat", func() {
		g.eachPixel(func(pixel mem, vertices [corners]mem, weights [corners]vec) {
			value := g.load(pixel)
			for k, vertex := range vertices {
				sum := g.load(vertex)
				g.accumulate(sum, value, weights[k])
				g.store(vertex, sum)
			}
		})
	})
	g.kernel("slice", func() {
		g.eachPixel(func(pixel mem, vertices [corners]mem, weights [corners]vec) {
			sum := g.mul(g.load(vertices[0]), weights[0])
			for k := 1; k < corners; k++ {
				g.VFMADD231PS(vertices[k], weights[k][0], sum[0])
			}
			g.store(pixel, sum)
		})
	})
	g.kernel("blur", g.blur)
}

// walk runs its body over the parts of a row: whole registers, then narrower ones. In the body,
// part(p) addresses the current part of the row at p.
type walk func(body func(part func(gp) mem))

// byWidth emits a loop over rows once for each narrow width, unrolled, and once for all wider ones.
// A width is in bytes, and a multiple of 16.
func (g *gen) byWidth(loop func(width gp, along walk)) {
	const widestUnrolled = 96
	g.group = 1
	width, lanes, done := g.bytes("width"), g.lanes, g.label()
	for size := 16; size <= widestUnrolled; size += 16 {
		g.CMPQ(width, u8(size))
		g.unless(g.JNE, func() {
			loop(width, func(body func(func(gp) mem)) {
				for offset := 0; offset < size; offset += 4 * g.lanes {
					for 4*g.lanes > size-offset {
						g.lanes /= 2
					}
					body(func(p gp) mem { return at(p).Offset(offset) })
				}
				g.lanes = lanes
			})
			g.JMP(done)
		})
	}
	loop(width, func(body func(func(gp) mem)) {
		i := g.counter()
		part := func(p gp) mem { return at(p).Idx(i, 1) }
		g.while(i, 4*lanes, width, func() { body(part) })
		for g.lanes = lanes / 2; g.lanes >= 4; g.lanes /= 2 {
			g.TESTQ(u32(4*g.lanes), width)
			g.unless(g.JZ, func() {
				body(part)
				g.ADDQ(u8(4*g.lanes), i)
			})
		}
		g.lanes = lanes
	})
	g.mark(done)
}

// shortened returns the low part of a register that has the width now in use.
func (g *gen) shortened(v vec) vec {
	switch g.lanes {
	case 4:
		return vec{xmm(v[0])}
	case 8:
		return vec{ymm(v[0])}
	}
	return v
}

// vertexRow returns the address in a slice of the row whose number is stored at m.
func (g *gen) vertexRow(slice string, m mem, width gp) gp {
	row := g.GP64()
	g.MOVLQZX(m, row)
	g.IMULQ(width, row)
	g.ADDQ(g.arg(slice+".base"), row)
	return row
}

// eachPixel runs body for every part of every pixel's row, with the same part of its vertices' rows.
func (g *gen) eachPixel(body func(pixel mem, vertices [corners]mem, weights [corners]vec)) {
	g.byWidth(func(width gp, along walk) {
		pixel, vertex, weight := g.pointer("pixels"), g.pointer("vertices"), g.pointer("weights")
		g.times(u32(span), func() {
			var rows [corners]gp
			var weights [corners]vec
			for k := range rows {
				rows[k] = g.vertexRow("values", at(vertex).Offset(k*planeBytes), width)
				weights[k] = g.broadcast(at(weight).Offset(k * planeBytes))
			}
			along(func(part func(gp) mem) {
				var vertices [corners]mem
				var short [corners]vec
				for k := range rows {
					vertices[k], short[k] = part(rows[k]), g.shortened(weights[k])
				}
				body(part(pixel), vertices, short)
			})
			g.ADDQ(width, pixel)
			g.ADDQ(u8(4), vertex)
			g.ADDQ(u8(4), weight)
		})
	})
}

func (g *gen) blur() {
	g.byWidth(func(width gp, along walk) {
		dst, own, neighbours := g.pointer("dst"), g.pointer("own"), g.pointer("neighbours")
		half, n := g.number(0.5), g.counter()
		g.while(n, 2, g.arg("neighbours.len"), func() {
			pair := at(neighbours).Idx(n, 4)
			before, after := g.vertexRow("before", pair, width), g.vertexRow("after", pair.Offset(4), width)
			along(func(part func(gp) mem) {
				sum := g.load(part(own))
				g.accumulate(sum, g.add(g.load(part(before)), g.load(part(after))), g.shortened(half))
				g.store(part(dst), sum)
			})
			g.ADDQ(width, dst)
			g.ADDQ(width, own)
		})
	})
}

// sortingNetwork sorts five values in nine exchanges.
var sortingNetwork = [][2]int{{0, 3}, {1, 4}, {0, 2}, {1, 3}, {0, 1}, {2, 4}, {1, 2}, {3, 4}, {2, 3}}

func (g *gen) embed() {
	g.group = 1
	keys, weights, rgba := g.pointer("keys"), g.pointer("weights"), g.pointer("rgba")
	x, i := g.perLane(func(i int) float32 { return float32(i) }), g.counter()
	g.while(i, g.lanes, u32(span), func() {
		plane := func(p gp, k int) mem { return at(p).Idx(i, 4).Offset(k * planeBytes) }
		pixel, features := g.load(plane(rgba, 0)), []vec{x}
		for channel := range 3 {
			features = append(features, g.toFloat(g.and(g.shiftRight(pixel, 8*channel), g.bits(0xff))))
		}
		key := [2]vec{g.bits(0), g.bits(0)}
		var order [5]vec
		for axis := range order {
			u := g.scalar(fmt.Sprint("e.Origin.", axis))
			for j, f := range features {
				u = g.add(u, g.mul(f, g.scalar(fmt.Sprintf("e.Basis.%d.%d", axis, j))))
			}
			z := g.floor(u)
			order[axis] = g.or(g.and(g.add(g.sub(u, z), g.number(1)), g.bits(^uint32(7))), g.bits(uint32(axis)))
			z = g.toInt(z)
			for half := range key {
				key[half] = g.addInt(key[half], g.apply(g.VPMULLD, z, g.scalar(fmt.Sprintf("e.Stride.%d.%d", half, axis))))
			}
		}
		for _, p := range sortingNetwork {
			order[p[0]], order[p[1]] = g.max(order[p[0]], order[p[1]]), g.min(order[p[0]], order[p[1]])
		}
		previous := g.number(2)
		for k := range corners {
			for half := range key {
				g.store(plane(keys, half*corners+k), key[half])
			}
			if k == len(order) {
				g.store(plane(weights, k), g.sub(previous, g.number(1)))
				break
			}
			fraction := g.and(order[k], g.bits(^uint32(7)))
			g.store(plane(weights, k), g.sub(previous, fraction))
			previous = fraction
			for half := range key {
				key[half] = g.addInt(key[half], g.lookUp(g.arg(fmt.Sprintf("e.Stride.%d.0", half)), order[k]))
			}
		}
		g.set(x, g.add(x, g.number(float64(g.lanes))))
	})
}

// lookUp returns the entries of a table of eight words that the low three bits of index name.
func (g *gen) lookUp(table mem, index vec) vec {
	address := g.GP64()
	g.LEAQ(table, address)
	if g.neon() {
		return g.lookUpNEON(at(address), index)
	}
	load := g.VMOVUPS
	if g.wide() {
		load = g.VBROADCASTF32X8
	}
	return g.apply(g.VPERMD, index, g.apply(load, vec{at(address)}))
}
