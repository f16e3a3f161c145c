package main

import (
	"github.com/mmcloughlin/avo/ir"

	"streetcut/pipeline/simd/gen/neon"
)

// This file has what NEON does in a way of its own.

func (g *gen) neon() bool { return g.isa == "NEON" }

// addTo returns an instruction of package neon that adds to its last operand.
func (g *gen) addTo(opcode string) func(a, b, sum op) {
	return func(a, b, sum op) {
		g.Instruction(&ir.Instruction{Opcode: opcode, Operands: []op{a, b, sum}, Inputs: []op{a, b, sum}, Outputs: []op{sum}})
	}
}

func (g *gen) productsNEON() {
	g.kernel("product", func() { g.product(g.addTo(neon.FMLA), false) })
	// SDOT wants both factors signed. So the sums are of (a − 128)·b, and start from an offset that
	// is 128·Σb higher.
	g.kernel("productInt8", func() {
		dot := g.addTo(neon.SDOT)
		g.VBROADCASTSS(g.table(0x80808080), g.signBits())
		missing, b, step := g.variable(g.bits(0)), g.pointer("t.b"), g.bytes("t.bStep")
		g.times(g.arg("t.taps.len"), func() {
			g.times(g.arg("t.depth"), func() {
				for j, column := range g.load(at(b)) {
					dot(g.signBits(), column, missing[j])
				}
				g.ADDQ(step, b)
			})
		})
		offset, address := g.AllocLocal(4*g.group*g.lanes), g.GP64()
		g.store(offset, g.sub(g.load(at(g.pointer("t.bOffset"))), g.toFloat(missing)))
		g.LEAQ(offset, address)
		g.MOVQ(address, g.arg("t.bOffset.base"))
		g.product(dot, true)
	})
}

// signBits is the register that holds −128 in every byte during productInt8.
func (g *gen) signBits() op { return g.physical((tileRows+1)*g.group+1, 1)[0] }

// loadWordNEON loads a word of a product's left factor into the first lane, where its instructions read it.
func (g *gen) loadWordNEON(m mem, word op, quantised bool) {
	g.VMOVSS(m, word)
	if quantised {
		g.VXORPS(g.signBits(), word, word)
	}
}

// lookUpNEON is lookUp by the numbers of the four bytes of each word.
func (g *gen) lookUpNEON(table mem, index vec) vec {
	first := g.apply(g.VPMULLD, g.and(index, g.bits(7)), g.bits(0x04040404))
	return g.apply(func(o ...op) {
		g.Instruction(&ir.Instruction{Opcode: neon.TBL, Operands: o, Inputs: o[:2], Outputs: o[2:]})
	}, g.addInt(first, g.bits(0x03020100)), vec{table})
}
