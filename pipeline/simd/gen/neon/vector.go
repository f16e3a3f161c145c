package neon

import (
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

// Opcodes of the instructions that x86 lacks.
const (
	// FMLA a, b, sum adds b times the first lane of a to sum.
	FMLA = "FMLA"
	// SDOT a, b, sum adds to each lane of sum the dot product of four signed bytes: those in the
	// same lane of b, and those in the first lane of a.
	SDOT = "SDOT"
	// TBL table, index, dst picks bytes from the 32 at an address.
	TBL = "TBL"
)

// instruction works on the registers D, N and M. It has a code if Go's assembler does not know it,
// and then its text, in Arm's notation, is only a comment.
type instruction struct {
	text string
	code uint32
}

// direct holds the instructions that stand for one each. Their operands are M, N, D or N, D.
var direct = map[string]instruction{
	"VADDPS":      {"fadd v{D}.4s, v{N}.4s, v{M}.4s", 0x4e20d400},
	"VSUBPS":      {"fsub v{D}.4s, v{N}.4s, v{M}.4s", 0x4ea0d400},
	"VMULPS":      {"fmul v{D}.4s, v{N}.4s, v{M}.4s", 0x6e20dc00},
	"VDIVPS":      {"fdiv v{D}.4s, v{N}.4s, v{M}.4s", 0x6e20fc00},
	"VMINPS":      {"fmin v{D}.4s, v{N}.4s, v{M}.4s", 0x4ea0f400},
	"VMAXPS":      {"fmax v{D}.4s, v{N}.4s, v{M}.4s", 0x4e20f400},
	"VPMULLD":     {"mul v{D}.4s, v{N}.4s, v{M}.4s", 0x4ea09c00},
	"VPMAXSD":     {"smax v{D}.4s, v{N}.4s, v{M}.4s", 0x4ea06400},
	"VSQRTPS":     {"fsqrt v{D}.4s, v{N}.4s", 0x6ea1f800},
	"VCVTDQ2PS":   {"scvtf v{D}.4s, v{N}.4s", 0x4e21d800},
	"VCVTPS2DQ":   {"fcvtns v{D}.4s, v{N}.4s", 0x4e21a800},
	"VFMADD231PS": {text: "VFMLA V{M}.S4, V{N}.S4, V{D}.S4"},
	"VPADDD":      {text: "VADD V{M}.S4, V{N}.S4, V{D}.S4"},
	"VPSUBD":      {text: "VSUB V{M}.S4, V{N}.S4, V{D}.S4"},
	"VANDPS":      {text: "VAND V{M}.B16, V{N}.B16, V{D}.B16"},
	"VORPS":       {text: "VORR V{M}.B16, V{N}.B16, V{D}.B16"},
	"VXORPS":      {text: "VEOR V{M}.B16, V{N}.B16, V{D}.B16"},
	"VUNPCKLPS":   {text: "VZIP1 V{M}.S4, V{N}.S4, V{D}.S4"},
	"VUNPCKHPS":   {text: "VZIP2 V{M}.S4, V{N}.S4, V{D}.S4"},
	"VUNPCKLPD":   {text: "VZIP1 V{M}.D2, V{N}.D2, V{D}.D2"},
	"VUNPCKHPD":   {text: "VZIP2 V{M}.D2, V{N}.D2, V{D}.D2"},
	FMLA:          {"fmla v{D}.4s, v{N}.4s, v{M}.s[0]", 0x4f801000},
	SDOT:          {"sdot v{D}.4s, v{N}.16b, v{M}.4b[0]", 0x4f80e000},

	// A first operand that selects the operation is part of the name.
	"VROUNDPS $0x09":  {"frintm v{D}.4s, v{N}.4s", 0x4e219800},
	"VCMPPS $0x11":    {"fcmgt v{D}.4s, v{N}.4s, v{M}.4s", 0x6ea0e400},
	"VPERMILPS $0xb1": {text: "VREV64 V{N}.S4, V{D}.S4"},
	"VPERMILPS $0x4e": {text: "VEXT $8, V{N}.B16, V{N}.B16, V{D}.B16"},
}

var (
	toHalves  = instruction{"xtn v{D}.4h, v{N}.4s", 0x0e612800}
	toBytes   = instruction{"xtn v{D}.8b, v{N}.8h", 0x0e212800}
	pairedMax = instruction{"umaxp v{D}.4s, v{N}.4s, v{M}.4s", 0x6ea0a400}
)

func (p *printer) put(i instruction, m, n, d int) {
	text := strings.NewReplacer("{M}", strconv.Itoa(m), "{N}", strconv.Itoa(n), "{D}", strconv.Itoa(d)).Replace(i.text)
	if i.code == 0 {
		p.emit("%s", text)
	} else {
		p.emit("WORD $0x%08x // %s", i.code|uint32(m<<16|n<<5|d), text)
	}
}

// v returns the number of the register that holds a vector, after loading it if it is in memory.
func (p *printer) v(o op) int {
	if operand.IsMem(o) {
		p.emit("FMOVQ %s, F%d", p.memory(o), spare)
		return spare
	}
	if number(o) >= spare {
		p.fail("out of NEON registers")
	}
	return number(o)
}

func (p *printer) vector(opcode string, o []op) {
	switch opcode {
	case "VMOVUPS", "VMOVAPS":
		p.move(o[0], o[1])
	case "VMOVSS":
		p.moveWord(o[0], o[1])
	case "VMOVQ":
		p.emit("FMOVD R%d, F%d", number(o[0]), p.v(o[1]))
	case "VBROADCASTSS":
		p.broadcast(o[0], o[1])
	case "VPMOVZXBD":
		p.moveWord(o[0], o[1])
		p.emit("VUXTL V%d.B8, V%[1]d.H8", p.v(o[1]))
		p.emit("VUXTL V%d.H4, V%[1]d.S4", p.v(o[1]))
	case "VPMOVZXWD":
		p.emit("FMOVD %s, F%d", p.memory(o[0]), p.v(o[1]))
		p.emit("VUXTL V%d.H4, V%[1]d.S4", p.v(o[1]))
	case "VPMOVDW":
		p.put(toHalves, 0, p.v(o[0]), spare)
		p.emit("FMOVD F%d, %s", spare, p.memory(o[1]))
	case "VPMOVDB":
		p.put(toHalves, 0, p.v(o[0]), spare)
		p.put(toBytes, 0, spare, spare)
		p.emit("FMOVS F%d, %s", spare, p.memory(o[1]))
	case "VPSLLD":
		p.emit("VSHL $%d, V%d.S4, V%d.S4", immediate(o[0]), p.v(o[1]), p.v(o[2]))
	case "VPSRLD":
		if n := immediate(o[0]); n > 0 {
			p.emit("VUSHR $%d, V%d.S4, V%d.S4", n, p.v(o[1]), p.v(o[2]))
		} else {
			p.move(o[1], o[2])
		}
	case "VPSRAD":
		n := immediate(o[0])
		p.put(instruction{"sshr v{D}.4s, v{N}.4s, #" + strconv.Itoa(n), 0x4f000400}, 64-n, p.v(o[1]), p.v(o[2]))
	case "VBLENDVPS":
		p.emit("VMOV V%d.B16, V%d.B16", p.v(o[0]), spare+1)
		p.emit("VBSL V%d.B16, V%d.B16, V%d.B16", p.v(o[2]), p.v(o[1]), spare+1)
		p.emit("VMOV V%d.B16, V%d.B16", spare+1, p.v(o[3]))
	case "VTESTPS": // of a mask with itself
		p.put(pairedMax, p.v(o[0]), p.v(o[1]), spare)
		p.emit("FMOVD F%d, R%d", spare, scratch)
		p.emit("CMP $0, R%d", scratch)
	case TBL:
		p.emit("FLDPQ %s, (F%d, F%d)", p.memory(o[0]), spare, spare+1)
		p.emit("VTBL V%d.B16, [V%d.B16, V%d.B16], V%d.B16", p.v(o[1]), spare, spare+1, p.v(o[2]))
	default:
		p.single(opcode, o)
	}
}

// single prints an instruction of the table.
func (p *printer) single(opcode string, o []op) {
	if len(o) > 0 && operand.IsIMM8(o[0]) {
		opcode, o = opcode+" "+o[0].Asm(), o[1:]
	}
	i, ok := direct[opcode]
	switch {
	case !ok:
		p.fail("%s has no NEON counterpart", opcode)
	case len(o) == 2:
		p.put(i, 0, p.v(o[0]), p.v(o[1]))
	case i.code == direct["VCMPPS $0x11"].code: // N < M is M > N
		p.put(i, p.v(o[1]), p.v(o[0]), p.v(o[2]))
	default:
		p.put(i, p.v(o[0]), p.v(o[1]), p.v(o[2]))
	}
}

func (p *printer) move(from, to op) {
	switch {
	case operand.IsMem(from):
		p.emit("FMOVQ %s, F%d", p.memory(from), p.v(to))
	case operand.IsMem(to):
		p.emit("FMOVQ F%d, %s", p.v(from), p.memory(to))
	case p.v(from) != p.v(to):
		p.emit("VMOV V%d.B16, V%d.B16", p.v(from), p.v(to))
	}
}

// moveWord loads or stores the first lane.
func (p *printer) moveWord(from, to op) {
	switch m, ok := from.(operand.Mem); {
	case !ok:
		p.emit("FMOVS F%d, %s", p.v(from), p.memory(to))
	case m.Index != nil && m.Scale == 1 && m.Disp == 0:
		p.emit("FMOVS (R%d)(R%d), F%d", number(m.Base), number(m.Index), p.v(to))
	default:
		p.emit("FMOVS %s, F%d", p.memory(m), p.v(to))
	}
}

func (p *printer) broadcast(from, to op) {
	if isConstant(from) {
		p.move(from, to)
		return
	}
	if operand.IsMem(from) {
		p.moveWord(from, to)
		from = to
	}
	p.emit("VDUP V%d.S[0], V%d.S4", p.v(from), p.v(to))
}
