package main

func (g *gen) lattice() {
	g.kernel("channels", func() {
		g.columns(func(column func(string) mem, _ int) {
			dst, pixel := column("dst"), g.load(column("rgba"))
			for channel := range 3 {
				g.store(dst.Offset(channel*planeBytes), g.toFloat(g.and(g.shiftRight(pixel, 8*channel), g.bits(0xff))))
			}
		})
	})
	g.kernel("embed", func() {
		g.group = 2
		g.columns(g.embed)
	})
	g.kernel("splat", func() {
		g.eachPixel(func(pixel mem, vertices []mem, weights []vec) {
			value := g.load(pixel)
			for k, vertex := range vertices {
				sum := g.load(vertex)
				g.accumulate(sum, value, weights[k])
				g.store(vertex, sum)
			}
		})
	})
	g.kernel("slice", func() {
		g.eachPixel(func(pixel mem, vertices []mem, weights []vec) {
			sum := g.load(pixel)
			for k, vertex := range vertices {
				g.VFMADD231PS(vertex, weights[k][0], sum[0])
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
// It emits a loop for each number of corners.
func (g *gen) eachPixel(body func(pixel mem, vertices []mem, weights []vec)) {
	for corners := cornersAtOnce; corners >= 2; corners-- {
		g.CMPQ(g.integer("weights.len"), u32(corners*span))
		g.unless(g.JNE, func() { g.byWidth(func(width gp, along walk) { g.pixelLoop(corners, width, along, body) }) })
	}
}

func (g *gen) pixelLoop(corners int, width gp, along walk, body func(pixel mem, vertices []mem, weights []vec)) {
	pixel, vertex, weight := g.pointer("pixels"), g.pointer("vertices"), g.pointer("weights")
	// A tile's planes are read side by side, which no processor foresees. So this fetches those of a later tile.
	ahead, next := g.copyOf(u32(2*corners*planeBytes)), g.pointer("next")
	g.times(u32(span), func() {
		g.PREFETCHT0(at(vertex).Idx(ahead, 1))
		g.PREFETCHT0(at(weight).Idx(ahead, 1))
		g.ADDQ(u8(4*(corners-1)), ahead)
		for k := 0; k < corners && corners > 2; k++ { // two corners lie along a line, and need no help
			row := g.vertexRow("values", at(next).Offset(k*planeBytes), width)
			g.PREFETCHT0(at(row))
			g.PREFETCHT0(at(row).Offset(64))
		}
		g.ADDQ(u8(4), next)
		rows, weights := make([]gp, corners), make([]vec, corners)
		for k := range rows {
			rows[k] = g.vertexRow("values", at(vertex).Offset(k*planeBytes), width)
			weights[k] = g.broadcast(at(weight).Offset(k * planeBytes))
		}
		along(func(part func(gp) mem) {
			vertices, short := make([]mem, corners), make([]vec, corners)
			for k := range rows {
				vertices[k], short[k] = part(rows[k]), g.shortened(weights[k])
			}
			body(part(pixel), vertices, short)
		})
		g.ADDQ(width, pixel)
		g.ADDQ(u8(4), vertex)
		g.ADDQ(u8(4), weight)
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

func (g *gen) embed(column func(string) mem, _ int) {
	const axisBits = dimensions - 1
	order, stride := column("coordinates"), g.pointer("strides")
	key, axis := [2]vec{g.variable(g.bits(0)), g.variable(g.bits(0))}, g.variable(g.bits(0))
	g.eachPlane("coordinates", func(plane func(mem) mem) {
		u := g.load(plane(order))
		z := g.floor(u)
		rank := g.or(g.and(g.add(g.sub(u, z), g.number(1)), g.bits(^uint32(axisBits))), axis)
		z = g.toInt(z)
		for half := range key {
			g.set(key[half], g.addInt(key[half], g.apply(g.VPMULLD, z, g.broadcast(at(stride).Offset(4*dimensions*half)))))
		}
		// An insertion sort, into the planes that have been read.
		earlier := g.counter()
		g.while(earlier, span, plane(order).Index, func() {
			other := g.load(order.Idx(earlier, 4))
			g.store(order.Idx(earlier, 4), g.max(other, rank))
			g.set(rank, g.min(other, rank))
		})
		g.store(plane(order), rank)
		g.set(axis, g.addInt(axis, g.bits(1)))
		g.ADDQ(u8(4), stride)
	})

	strides, weights, halves := g.pointer("strides"), column("weights"), [2]mem{column("low"), column("high")}
	previous := g.variable(g.number(2))
	corner := func(plane func(mem) mem, fraction vec) {
		g.store(plane(weights), g.sub(previous, fraction))
		g.set(previous, fraction)
		for half := range key {
			g.store(plane(halves[half]), key[half])
		}
	}
	g.eachPlane("coordinates", func(plane func(mem) mem) {
		rank := g.load(plane(order))
		corner(plane, g.and(rank, g.bits(^uint32(axisBits))))
		early := g.less(g.toFloat(g.and(rank, g.bits(axisBits))), g.number(8))
		for half := range key {
			table := at(strides).Offset(4 * dimensions * half)
			g.set(key[half], g.addInt(key[half], g.choose(early, g.lookUp(table, rank), g.lookUp(table.Offset(4*8), rank))))
		}
	})
	last := g.integer("coordinates.len")
	corner(func(m mem) mem { return m.Idx(last, 4) }, g.number(1))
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
