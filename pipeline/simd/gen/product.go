package main

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

func (g *gen) products() {
	if g.neon() {
		g.productsNEON()
		return
	}
	g.kernel("product", func() { g.product(func(a, b, sum op) { g.VFMADD231PS(b, a, sum) }, false) })
	g.kernel("productInt8", func() { g.product(g.encoded(0x01, 0x50), true) }) // VPDPBUSD
	g.kernel("productInt16", func() {
		g.product(func(a, b, sum op) {
			pairs := g.physical((tileRows+1)*g.group+1, 1)[0]
			g.VPMADDWD(b, a, pairs)
			g.VPADDD(pairs, sum, sum)
		}, true)
	})
	if g.wide() {
		g.kernel("productBF16", func() { g.product(g.encoded(0x02, 0x52), false) }) // VDPBF16PS
	}
}

// encoded returns a three-register instruction of opcode map 0F38 that Go's assembler lacks, as bytes.
func (g *gen) encoded(prefix, opcode byte) func(a, b, sum op) {
	return func(a, b, sum op) {
		index := func(r op) byte { return byte(r.(reg.Physical).PhysicalIndex()) }
		not := func(r op, bit, to int) byte { return (^index(r) >> bit & 1) << to }
		first, second := not(sum, 3, 7)|not(b, 4, 6)|not(b, 3, 5)|2, (^index(a)&15)<<3|4|prefix
		code := []byte{0xc4, first, second}
		if g.wide() {
			code = []byte{0x62, first | not(sum, 4, 4), second, 0x40 | not(a, 4, 3)}
		}
		for _, x := range append(code, opcode, 0xc0|index(sum)&7<<3|index(b)&7) {
			g.Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []op{u8(x)}, Inputs: []op{a, b, sum}, Outputs: []op{sum}})
		}
	}
}

// physical returns n fixed registers, from number first.
func (g *gen) physical(first, n int) vec {
	v := make(vec, n)
	for i := range v {
		v[i] = reg.Vector.Lookup(reg.Index(first+i), map[int]reg.Spec{4: reg.S128, 8: reg.S256, 16: reg.S512}[g.lanes])
	}
	return v
}

// product emits one version of the panel loop for each width that a panel can have.
func (g *gen) product(multiply func(a, b, sum op), quantised bool) {
	for _, stride := range []string{"t.aRow", "t.aStep", "t.bStep", "t.cRow"} {
		g.SHLQ(u8(2), g.arg(stride))
	}
	for g.group = 16 / g.lanes; g.group <= g.widest(); g.group++ {
		g.CMPQ(g.arg("t.cols"), u8(g.group*g.lanes))
		g.unless(g.JNE, func() {
			g.repeat(g.JG, func() {
				g.storeRows(g.sumRows(multiply, quantised), quantised)
			})
		})
	}
}

// sumRows multiplies the next six rows of a by the panel, and moves a past them.
func (g *gen) sumRows(multiply func(a, b, sum op), quantised bool) (sums [tileRows]vec) {
	var rows [tileRows]gp
	for r := range rows {
		sums[r] = g.physical(r*g.group, g.group)
		if r == 0 {
			rows[r] = g.pointer("t.a")
			continue
		}
		// Past the last row, read it again: its sums are never stored.
		rows[r] = g.copyOf(rows[r-1])
		g.ADDQ(g.arg("t.aRow"), rows[r])
		g.CMPQ(g.arg("t.rows"), u8(r))
		g.CMOVQLE(rows[r-1], rows[r])
	}
	start := g.number(0)
	if quantised {
		start = g.toInt(g.load(at(g.pointer("t.bOffset"))))
	}
	for _, sum := range sums {
		g.set(sum, start)
	}
	b, tap := g.pointer("t.b"), g.counter()
	aStep, bStep := g.integer("t.aStep"), g.integer("t.bStep")
	panel, word := g.physical(tileRows*g.group, g.group), g.physical((tileRows+1)*g.group, 1)[0]
	g.repeat(g.JL, func() {
		k := g.copyOf(at(g.pointer("t.taps")).Idx(tap, 8))
		g.SHLQ(u8(2), k)
		g.times(g.arg("t.depth"), func() {
			for j := range panel {
				g.VMOVUPS(at(b).Offset(4*g.lanes*j), panel[j])
			}
			for r, row := range rows {
				if g.neon() {
					g.loadWordNEON(at(row).Idx(k, 1), word, quantised)
				} else {
					g.VBROADCASTSS(at(row).Idx(k, 1), word)
				}
				for j := range panel {
					multiply(word, panel[j], sums[r][j])
				}
			}
			g.ADDQ(aStep, k)
			g.ADDQ(bStep, b)
		})
		g.INCQ(tap)
		g.CMPQ(tap, g.arg("t.taps.len"))
	})
	g.ADDQ(g.arg("t.aRow"), rows[tileRows-1])
	g.MOVQ(rows[tileRows-1], g.arg("t.a.base"))
	return sums
}

// storeRows scales the sums, adds bias and residual, and stores as many rows as are left.
// It leaves the flags "greater" if there are more.
func (g *gen) storeRows(sums [tileRows]vec, quantised bool) {
	done := g.label()
	c, add, bias, cRow := g.pointer("t.c"), g.pointer("t.add"), g.pointer("t.bias"), g.integer("t.cRow")
	aScale, bScale, left := g.pointer("t.aScale"), g.pointer("t.bScale"), g.integer("t.rows")
	combine := func(instruction func(...op), sum vec, from gp) {
		for j := range sum {
			instruction(at(from).Offset(4*g.lanes*j), sum[j], sum[j])
		}
	}
	floor := g.scalar("t.floor")
	for r, sum := range sums {
		if quantised {
			scale := g.broadcast(at(aScale).Offset(4 * r))
			for _, s := range sum {
				g.VCVTDQ2PS(s, s)
				g.VMULPS(scale[0], s, s)
			}
			combine(g.VMULPS, sum, bScale)
		}
		g.TESTQ(bias, bias)
		g.unless(g.JZ, func() { combine(g.VADDPS, sum, bias) })
		g.TESTQ(add, add)
		g.unless(g.JZ, func() {
			combine(g.VADDPS, sum, add)
			g.ADDQ(cRow, add)
		})
		for _, s := range sum {
			g.VMAXPS(s, floor[0], s)
		}
		g.store(at(c), sum)
		g.ADDQ(cRow, c)
		g.DECQ(left)
		g.JLE(done)
	}
	g.ADDQ(u8(4*tileRows), g.arg("t.aScale.base"))
	g.MOVQ(c, g.arg("t.c.base"))
	g.MOVQ(add, g.arg("t.add.base"))
	g.MOVQ(left, g.arg("t.rows"))
	g.mark(done)
	g.TESTQ(left, left)
}
