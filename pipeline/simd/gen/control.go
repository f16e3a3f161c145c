package main

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	span          = 64
	planeBytes    = 4 * span
	dimensions    = 16 // of a lattice, at most
	cornersAtOnce = 6
)

type (
	op  = operand.Op
	mem = operand.Mem
	gp  = reg.GPVirtual
	u8  = operand.U8
	u32 = operand.U32
)

// gen emits the kernels of one instruction set.
type gen struct {
	*build.Context
	isa       string
	lanes     int // float32 values in the registers being used
	group     int // registers in a vec
	pkg       *types.Package
	names     []string
	labels    int
	constants map[string]mem
}

func (g *gen) wide() bool { return g.isa == "AVX512" }

// widest is how many registers a vec can take before a kernel runs out of them.
func (g *gen) widest() int {
	if g.wide() || g.neon() {
		return 4
	}
	return 2
}

// component finds a parameter by a path such as "t.rows", "x.len", "x.base" or "e.Basis.2.1".
func (g *gen) component(path string) gotypes.Component {
	parts := strings.Split(path, ".")
	c := g.Param(parts[0])
	for _, part := range parts[1:] {
		switch i, err := strconv.Atoi(part); {
		case err == nil:
			c = c.Index(i)
		case part == "len":
			c = c.Len()
		case part == "base":
			c = c.Base()
		default:
			c = c.Field(part)
		}
	}
	return c
}

// arg returns a parameter's place on the stack.
func (g *gen) arg(path string) mem { return check(g.component(path).Resolve()).Addr }

func (g *gen) copyOf(x op) gp {
	r := g.GP64()
	g.MOVQ(x, r)
	return r
}

func (g *gen) integer(path string) gp { return g.copyOf(g.arg(path)) }

func (g *gen) pointer(slice string) gp { return g.integer(slice + ".base") }

// bytes loads a count of 32-bit words as a count of bytes.
func (g *gen) bytes(path string) gp {
	r := g.integer(path)
	g.SHLQ(u8(2), r)
	return r
}

func (g *gen) counter() gp {
	r := g.GP64()
	g.XORQ(r, r)
	return r
}

func at(base reg.Register) mem { return mem{Base: base} }

func (g *gen) label() operand.LabelRef {
	g.labels++
	return operand.LabelRef(fmt.Sprintf("l%d", g.labels))
}

func (g *gen) mark(l operand.LabelRef) { g.Label(string(l)) }

// unless skips body when the conditional jump is taken.
func (g *gen) unless(jump func(op), body func()) {
	end := g.label()
	jump(end)
	body()
	g.mark(end)
}

// repeat runs body, which ends by setting the flags, and again while the jump is taken.
func (g *gen) repeat(jump func(op), body func()) {
	top := g.label()
	g.mark(top)
	body()
	jump(top)
}

// times runs body n times, where n is at least 1.
func (g *gen) times(n op, body func()) {
	left := g.copyOf(n)
	g.repeat(g.JG, func() {
		body()
		g.DECQ(left)
	})
}

// while runs body and adds step to i for as long as i+step ≤ end.
func (g *gen) while(i gp, step int, end op, body func()) {
	last, top, test := g.copyOf(end), g.label(), g.label()
	g.SUBQ(u32(step), last)
	g.JMP(test)
	g.mark(top)
	body()
	g.ADDQ(u32(step), i)
	g.mark(test)
	g.CMPQ(i, last)
	g.JLE(top)
}

// flat runs body over the elements of a slice, a whole vec at a time and then a register at a time.
// In body, element(p) addresses the current float32 of the array at p.
func (g *gen) flat(slice string, body func(element func(gp) mem)) {
	i, group := g.counter(), g.group
	for _, g.group = range []int{group, 1} {
		g.while(i, g.group*g.lanes, g.arg(slice+".len"), func() {
			body(func(p gp) mem { return at(p).Idx(i, 4) })
		})
	}
	g.group = group
}

// columns runs body for each vec of a plane. column(slice) addresses it in the slice's first plane.
func (g *gen) columns(body func(column func(slice string) mem, offset int)) {
	for offset := 0; offset < span; offset += g.group * g.lanes {
		body(func(slice string) mem { return at(g.pointer(slice)).Offset(4 * offset) }, offset)
	}
}

// eachPlane runs body for every plane of a slice. plane(m) moves an address to the current plane.
func (g *gen) eachPlane(slice string, body func(plane func(mem) mem)) {
	i := g.counter()
	g.while(i, span, g.arg(slice+".len"), func() {
		body(func(m mem) mem { return m.Idx(i, 4) })
	})
}
