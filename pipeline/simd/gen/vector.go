package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/reg"
)

// vec is a group of registers that an operation treats as one long vector, which hides latency.
// A vec of one register, such as a constant, stands for every member of a longer one.
type vec []op

func (v vec) at(i int) op { return v[i%len(v)] }

func (g *gen) register() reg.VecVirtual {
	switch g.lanes {
	case 16:
		return g.ZMM()
	case 8:
		return g.YMM()
	}
	return g.XMM()
}

func xmm(r op) op { return r.(reg.Vec).AsX() }

func ymm(r op) op { return r.(reg.Vec).AsY() }

// fill returns n new registers, each set by emit.
func (g *gen) fill(n int, emit func(i int, dst op)) vec {
	v := make(vec, n)
	for i := range v {
		v[i] = g.register()
		emit(i, v[i])
	}
	return v
}

// apply returns the result of an instruction whose inputs are given in Intel's order.
func (g *gen) apply(instruction func(...op), in ...vec) vec {
	n := 0
	for _, v := range in {
		n = max(n, len(v))
	}
	return g.fill(n, func(i int, dst op) {
		var ops []op
		for k := range in {
			ops = append(ops, in[len(in)-1-k].at(i))
		}
		instruction(append(ops, dst)...)
	})
}

func immediate(n int) vec { return vec{u8(n)} }

func (g *gen) load(m mem) vec {
	return g.fill(g.group, func(i int, dst op) { g.VMOVUPS(m.Offset(4*g.lanes*i), dst) })
}

func (g *gen) store(m mem, v vec) {
	for i := range g.group {
		g.VMOVUPS(v.at(i), m.Offset(4*g.lanes*i))
	}
}

// loadBytes loads unsigned bytes as 32-bit integers.
func (g *gen) loadBytes(m mem) vec {
	return g.fill(g.group, func(i int, dst op) { g.VPMOVZXBD(m.Offset(g.lanes*i), dst) })
}

// storeNarrow stores unsigned 32-bit integers that fit in size bytes, 1 or 2.
func (g *gen) storeNarrow(m mem, v vec, size int) {
	for i, r := range v {
		to := m.Offset(size * g.lanes * i)
		if g.wide() || g.neon() {
			map[int]func(...op){1: g.VPMOVDB, 2: g.VPMOVDW}[size](r, to)
			continue
		}
		packed := g.XMM()
		g.VEXTRACTI128(u8(1), r, packed)
		g.VPACKUSDW(packed, xmm(r), packed)
		if size == 2 {
			g.VMOVDQU(packed, to)
			continue
		}
		g.VPACKUSWB(packed, packed, packed)
		g.VMOVQ(packed, to)
	}
}

func (g *gen) broadcast(m op) vec { return g.apply(g.VBROADCASTSS, vec{m}) }

func (g *gen) scalar(path string) vec { return g.broadcast(g.arg(path)) }

// table returns the address of read-only words.
func (g *gen) table(words ...uint32) mem {
	key := fmt.Sprint(words)
	if g.constants == nil {
		g.constants = map[string]mem{}
	}
	if _, ok := g.constants[key]; !ok {
		g.constants[key] = g.StaticGlobal(fmt.Sprintf("c%d", len(g.constants)))
		g.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, w := range words {
			g.AppendDatum(u32(w))
		}
	}
	return g.constants[key]
}

// perLane returns a register whose lane i holds value(i).
func (g *gen) perLane(value func(i int) float32) vec {
	words := make([]uint32, g.lanes)
	for i := range words {
		words[i] = math.Float32bits(value(i))
	}
	return g.apply(g.VMOVUPS, vec{g.table(words...)})
}

func (g *gen) bits(w uint32) vec { return g.broadcast(g.table(w)) }

func (g *gen) number(x float64) vec { return g.bits(math.Float32bits(float32(x))) }

// variable returns a full group of registers that a loop can change with set.
func (g *gen) variable(start vec) vec {
	return g.fill(g.group, func(i int, dst op) { g.VMOVAPS(start.at(i), dst) })
}

// set changes the first registers of a variable: as many as a vec has now.
func (g *gen) set(variable, v vec) {
	for i := range g.group {
		g.VMOVAPS(v.at(i), variable[i])
	}
}

func (g *gen) add(a, b vec) vec    { return g.apply(g.VADDPS, a, b) }
func (g *gen) sub(a, b vec) vec    { return g.apply(g.VSUBPS, a, b) }
func (g *gen) mul(a, b vec) vec    { return g.apply(g.VMULPS, a, b) }
func (g *gen) div(a, b vec) vec    { return g.apply(g.VDIVPS, a, b) }
func (g *gen) and(a, b vec) vec    { return g.apply(g.VANDPS, a, b) }
func (g *gen) or(a, b vec) vec     { return g.apply(g.VORPS, a, b) }
func (g *gen) addInt(a, b vec) vec { return g.apply(g.VPADDD, a, b) }
func (g *gen) toFloat(a vec) vec   { return g.apply(g.VCVTDQ2PS, a) }
func (g *gen) toInt(a vec) vec     { return g.apply(g.VCVTPS2DQ, a) }
func (g *gen) sqrt(a vec) vec      { return g.apply(g.VSQRTPS, a) }
func (g *gen) abs(a vec) vec       { return g.and(a, g.bits(0x7fffffff)) }

// min and max return NaN where b is NaN. Where only a is, x86 returns b and NEON NaN.
func (g *gen) min(a, b vec) vec { return g.apply(g.VMINPS, a, b) }
func (g *gen) max(a, b vec) vec { return g.apply(g.VMAXPS, a, b) }

func (g *gen) shiftRight(a vec, n int) vec { return g.apply(g.VPSRLD, a, immediate(n)) }

func (g *gen) floor(a vec) vec {
	const down = 9
	if g.wide() {
		return g.apply(g.VRNDSCALEPS, a, immediate(down))
	}
	return g.apply(func(o ...op) { g.VROUNDPS(o[0], o[1], o[2]) }, a, immediate(down))
}

// fma returns a·b + c.
func (g *gen) fma(a, b, c vec) vec {
	return g.apply(func(o ...op) {
		g.VMOVAPS(o[0], o[3])
		g.VFMADD231PS(o[1], o[2], o[3])
	}, a, b, c)
}

// accumulate adds a·b to a variable.
func (g *gen) accumulate(sum, a, b vec) {
	for i := range g.group {
		g.VFMADD231PS(a.at(i), b.at(i), sum[i])
	}
}

// polynomial returns Σ c[k]·xᵏ.
func (g *gen) polynomial(x vec, c ...float64) vec {
	p := g.variable(g.number(c[len(c)-1]))
	for k := len(c) - 2; k >= 0; k-- {
		term := g.number(c[k])
		if g.neon() { // its multiply-add can only overwrite the term
			p = g.fma(p, x, term)
			continue
		}
		for i := range p {
			g.VFMADD213PS(term[0], x.at(i), p[i])
		}
	}
	return p
}

// less returns a mask of the lanes where a < b.
func (g *gen) less(a, b vec) vec {
	const lessThan = 0x11
	if !g.wide() {
		return g.apply(g.VCMPPS, a, b, immediate(lessThan))
	}
	mask := make(vec, max(len(a), len(b)))
	for i := range mask {
		mask[i] = g.K()
		g.VCMPPS(u8(lessThan), b.at(i), a.at(i), mask[i])
	}
	return mask
}

// choose returns a in the lanes of the mask and b in the others.
func (g *gen) choose(mask, a, b vec) vec {
	if g.wide() {
		return g.apply(g.VBLENDMPS, mask, b, a)
	}
	return g.apply(func(o ...op) { g.VBLENDVPS(o[0], o[1], o[2], o[3]) }, b, a, mask)
}

// test clears the zero flag if any lane of the mask is set.
func (g *gen) test(mask vec) {
	for _, m := range mask[1:] {
		if g.wide() {
			g.KORW(m, mask[0], mask[0])
		} else {
			g.VORPS(m, mask[0], mask[0])
		}
	}
	if g.wide() {
		g.KORTESTW(mask[0], mask[0])
	} else {
		g.VTESTPS(mask[0], mask[0])
	}
}

// swapLanes exchanges each lane i with lane i XOR distance.
func (g *gen) swapLanes(v vec, distance int) vec {
	switch {
	case distance < 4:
		return g.apply(g.VPERMILPS, v, immediate(map[int]int{1: 0xb1, 2: 0x4e}[distance]))
	case g.wide():
		return g.apply(g.VSHUFF32X4, v, v, immediate(map[int]int{4: 0xb1, 8: 0x4e}[distance]))
	}
	return g.apply(func(o ...op) { g.VPERM2F128(u8(1), o[0], o[0], o[1]) }, v)
}

// reduce combines all lanes of v, and returns one register with the result in every lane.
func (g *gen) reduce(v vec, combine func(a, b vec) vec) vec {
	all := v[:1]
	for i := 1; i < len(v); i++ {
		all = combine(all, v[i:i+1])
	}
	for distance := g.lanes / 2; distance > 0; distance /= 2 {
		all = combine(all, g.swapLanes(all, distance))
	}
	return all
}

// result returns the first lane of v from the kernel.
func (g *gen) result(index int, v vec) {
	g.VMOVSS(xmm(v[0]), check(g.ReturnIndex(index).Resolve()).Addr)
}
