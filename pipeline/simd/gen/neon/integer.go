package neon

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

var (
	jumps = map[string]string{"JMP": "B", "JE": "BEQ", "JZ": "BEQ", "JNE": "BNE", "JNZ": "BNE", "JL": "BLT", "JLE": "BLE", "JG": "BGT", "JGE": "BGE"}
	// Additions and subtractions set the flags as x86 does for signed numbers. The rest leave them alone.
	arithmetic = map[string]string{"ADDQ": "ADDS", "SUBQ": "SUBS", "SHLQ": "LSL", "IMULQ": "MUL", "XORQ": "EOR"}
)

// integer prints an instruction that involves no vector, and reports whether it is one.
func (p *printer) integer(opcode string, o []op) bool {
	switch opcode {
	case "RET":
		p.emit("RET")
	case "MOVQ":
		if operand.IsMem(o[1]) {
			p.emit("MOVD %s, %s", p.value(o[0], scratch), p.memory(o[1]))
		} else if operand.IsMem(o[0]) {
			p.value(o[0], number(o[1]))
		} else {
			p.emit("MOVD %s, R%d", p.value(o[0], scratch), number(o[1]))
		}
	case "MOVLQZX":
		p.emit("MOVWU %s, R%d", p.memory(o[0]), number(o[1]))
	case "PREFETCHT0":
		p.emit("PRFM %s, PLDL1KEEP", p.memory(o[0]))
	case "LEAQ":
		p.emit("MOVD $%s, R%d", p.memory(o[0]), number(o[1]))
	case "INCQ":
		p.update("ADDS", operand.U8(1), o[0])
	case "DECQ":
		p.update("SUBS", operand.U8(1), o[0])
	case "CMPQ":
		p.emit("CMP %s, %s", p.value(o[1], scratch), p.value(o[0], scratch+1))
	case "TESTQ":
		p.emit("TST %s, %s", p.value(o[0], scratch), p.value(o[1], scratch+1))
	case "CMOVQLE":
		p.emit("CSEL LE, R%d, R%d, R%[2]d", number(o[0]), number(o[1]))
	case "SETNE":
		p.emit("CSET NE, R%d", scratch)
		p.emit("MOVB R%d, %s", scratch, p.memory(o[0]))
	default:
		switch {
		case jumps[opcode] != "":
			p.emit("%s %s", jumps[opcode], o[0].Asm())
		case arithmetic[opcode] != "":
			p.update(arithmetic[opcode], o[0], o[1])
		default:
			return false
		}
	}
	return true
}

// value returns an operand as a constant or a register. One in memory is loaded into register r.
func (p *printer) value(o op, r int) string {
	switch {
	case operand.IsRegister(o):
		r = number(o)
	case operand.IsMem(o):
		p.emit("MOVD %s, R%d", p.memory(o), r)
	default:
		return fmt.Sprint("$", immediate(o))
	}
	return fmt.Sprint("R", r)
}

// update combines x into dst, which may be in memory.
func (p *printer) update(mnemonic string, x, dst op) {
	from, to := p.value(x, scratch), p.value(dst, scratch+1)
	p.emit("%s %s, %s, %[3]s", mnemonic, from, to)
	if operand.IsMem(dst) {
		p.emit("MOVD %s, %s", to, p.memory(dst))
	}
}
