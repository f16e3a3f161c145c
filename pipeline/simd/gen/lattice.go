package main

import "fmt"

func (g *gen) lattice() {
	g.kernel("embed", g.embed)
	g.kernel("splat", func() {
		g.eachPixel(func(pixel mem, vertices [corners]mem, weights [corners]vec) {
			value := g.load(pixel)
			for k, vertex := range vertices {
				g.store(vertex, g.fma(value, weights[k], g.load(vertex)))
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

// alongRow runs body over a row of width bytes, a multiple of 16: in whole registers, then narrower ones.
func (g *gen) alongRow(width gp, body func(i gp)) {
	i, lanes := g.counter(), g.lanes
	g.while(i, 4*lanes, width, func() { body(i) })
	for g.lanes = lanes / 2; g.lanes >= 4; g.lanes /= 2 {
		g.TESTQ(u32(4*g.lanes), width)
		g.unless(g.JZ, func() {
			body(i)
			g.ADDQ(u8(4*g.lanes), i)
		})
	}
	g.lanes = lanes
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

// vertexRow returns the address in values of the row whose number is stored at m.
func (g *gen) vertexRow(m mem, width gp) gp {
	row := g.GP64()
	g.MOVLQZX(m, row)
	g.IMULQ(width, row)
	g.ADDQ(g.arg("values.base"), row)
	return row
}

// eachPixel runs body for every part of every pixel's row, with the same part of its vertices' rows.
func (g *gen) eachPixel(body func(pixel mem, vertices [corners]mem, weights [corners]vec)) {
	g.group = 1
	pixel, vertex, weight, width := g.pointer("pixels"), g.pointer("vertices"), g.pointer("weights"), g.bytes("width")
	g.times(u32(span), func() {
		var rows [corners]gp
		var weights [corners]vec
		for k := range rows {
			rows[k] = g.vertexRow(at(vertex).Offset(k*planeBytes), width)
			weights[k] = g.broadcast(at(weight).Offset(k * planeBytes))
		}
		g.alongRow(width, func(i gp) {
			var vertices [corners]mem
			var short [corners]vec
			for k := range rows {
				vertices[k], short[k] = at(rows[k]).Idx(i, 1), g.shortened(weights[k])
			}
			body(at(pixel).Idx(i, 1), vertices, short)
		})
		g.ADDQ(width, pixel)
		g.ADDQ(u8(4), vertex)
		g.ADDQ(u8(4), weight)
	})
}

func (g *gen) blur() {
	g.group = 1
	dst, own, neighbours, width := g.pointer("dst"), g.integer("first"), g.pointer("neighbours"), g.bytes("width")
	g.IMULQ(width, own)
	g.ADDQ(own, dst)
	g.ADDQ(g.arg("values.base"), own)
	half, n := g.number(0.5), g.counter()
	g.while(n, 2, g.arg("neighbours.len"), func() {
		before, after := g.vertexRow(at(neighbours).Idx(n, 4), width), g.vertexRow(at(neighbours).Idx(n, 4).Offset(4), width)
		g.alongRow(width, func(i gp) {
			sides := g.add(g.load(at(before).Idx(i, 1)), g.load(at(after).Idx(i, 1)))
			g.store(at(dst).Idx(i, 1), g.fma(sides, g.shortened(half), g.load(at(own).Idx(i, 1))))
		})
		g.ADDQ(width, dst)
		g.ADDQ(width, own)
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
	load := g.VMOVUPS
	if g.wide() {
		load = g.VBROADCASTF32X8
	}
	return g.apply(g.VPERMD, index, g.apply(load, vec{at(address)}))
}
