// Package npy reads and writes NumPy's .npy files of numbers as streams, so that an
// array is checked by its header and is never held twice.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"
	"golang.org/x/sys/cpu"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/simd"
)

// Magic starts every file.
const Magic = "\x93NUMPY"

// Reader gives an array's values as float32, in the order of the file.
type Reader struct {
	Shape   []int
	Fortran bool // the first axis varies fastest, not the last
	Integer bool // the values are whole numbers or booleans
	Bytes   bool // the values are uint8

	src     io.Reader
	size    int // of a value, in bytes
	order   binary.ByteOrder
	signed  bool
	checked bool // reading past the values checks their checksum
	read    int  // values so far
	native  bool // the file holds this machine's float32
	scratch []byte
}

var (
	descrField   = regexp.MustCompile(`'descr':\s*'([<>|])(\w+)'`)
	fortranField = regexp.MustCompile(`'fortran_order':\s*(True|False)`)
	shapeField   = regexp.MustCompile(`'shape':\s*\(((?:\d{1,9}L?\b[,\s]*){0,32})\)`)
	number       = regexp.MustCompile(`\d+`)
)

// NewReader reads the header.
func NewReader(src io.Reader) (*Reader, error) {
	header, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	descr, fortran, shape := descrField.FindStringSubmatch(header), fortranField.FindStringSubmatch(header), shapeField.FindStringSubmatch(header)
	if descr == nil || fortran == nil || shape == nil {
		return nil, fault.Malformed.Errorf("the .npy header does not describe a plain array")
	}
	kind, size := descr[2][0], slices.Index([]string{"", "1", "2", "", "4", "", "", "", "8"}, descr[2][1:])
	r := &Reader{
		src: src, Fortran: fortran[1] == "True", Integer: kind != 'f', Bytes: descr[2] == "u1",
		signed: kind == 'i', size: size, order: binary.LittleEndian,
	}
	if size < 1 || !strings.ContainsRune("fiub", rune(kind)) || descr[2] == "f1" {
		return nil, fault.Unsupported.Errorf("the array's type is %q, which is no real number: save it with astype('float32')", descr[2])
	}
	if descr[1] == ">" {
		r.order = binary.BigEndian
	}
	r.native = descr[2] == "f4" && cpu.IsBigEndian == (descr[1] == ">")
	for _, digits := range number.FindAllString(shape[1], -1) {
		n, _ := strconv.Atoi(digits) // nine digits at most
		r.Shape = append(r.Shape, n)
	}
	return r, nil
}

func readHeader(src io.Reader) (string, error) {
	var start [len(Magic) + 2]byte
	if err := fill(src, start[:]); err != nil {
		return "", err
	}
	if string(start[:len(Magic)]) != Magic {
		return "", fault.Unsupported.Errorf("the file is not a .npy array")
	}
	var field [4]byte // the header's length: two bytes in version 1, four since
	if err := fill(src, field[:2*min(max(start[len(Magic)], 1), 2)]); err != nil {
		return "", err
	}
	length := binary.LittleEndian.Uint32(field[:])
	if length > math.MaxUint16 {
		return "", fault.Malformed.Errorf("the .npy header claims to be %d bytes long", length)
	}
	header := make([]byte, length)
	err := fill(src, header)
	return string(header), err
}

// Count returns how many values an array of a shape has, or math.MaxInt if it claims more.
func Count(shape []int) int {
	n := 1.0
	for _, side := range shape {
		n *= float64(side)
	}
	if n >= 1<<53 {
		return math.MaxInt
	}
	return int(n)
}

// Read fills dst with the next values.
func (r *Reader) Read(dst []float32) error { return read(r, dst) }

func read[T float32 | float64](r *Reader, dst []T) error {
	if own, ok := any(dst).([]float32); ok && r.native {
		if err := fill(r.src, simd.As[uint8](own)); err != nil {
			return err
		}
	} else {
		r.scratch = slices.Grow(r.scratch[:0], len(dst)*r.size)[:len(dst)*r.size]
		if err := fill(r.src, r.scratch); err != nil {
			return err
		}
		for i := range dst {
			dst[i] = T(r.value(r.scratch[i*r.size:]))
		}
	}
	if r.read += len(dst); r.checked && r.read == Count(r.Shape) {
		_, err := io.CopyN(io.Discard, r.src, 1)
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

func (r *Reader) value(raw []byte) float64 {
	bits := uint64(raw[0])
	switch r.size {
	case 2:
		bits = uint64(r.order.Uint16(raw))
	case 4:
		bits = uint64(r.order.Uint32(raw))
	case 8:
		bits = r.order.Uint64(raw)
	}
	switch unused := 64 - 8*r.size; {
	case r.signed:
		return float64(int64(bits<<unused) >> unused)
	case r.Integer:
		return float64(bits)
	case r.size == 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case r.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// All returns every value, in C order. Check the shape first.
func All[T float32 | float64](r *Reader) ([]T, error) {
	values, steps := make([]T, Count(r.Shape)), make([]int, len(r.Shape))
	for run := range slices.Chunk(values, 1<<16) {
		if err := read(r, run); err != nil {
			return nil, err
		}
	}
	if !r.Fortran {
		return values, nil
	}
	for axis, step := 0, 1; axis < len(steps); axis++ {
		steps[axis], step = step, step*r.Shape[axis]
	}
	ordered, index, from := make([]T, len(values)), make([]int, len(steps)), 0
	for i := range ordered {
		ordered[i] = values[from]
		for axis := len(index) - 1; axis >= 0; axis-- { // counts the index up
			index[axis], from = index[axis]+1, from+steps[axis]
			if index[axis] < r.Shape[axis] {
				break
			}
			index[axis], from = 0, from-steps[axis]*r.Shape[axis]
		}
	}
	return ordered, nil
}

// InCOrder returns the array with its last axis varying fastest. It holds one in Fortran order in memory.
func (r *Reader) InCOrder() (*Reader, error) {
	if !r.Fortran {
		return r, nil
	}
	values, err := All[float32](r)
	return &Reader{Shape: r.Shape, src: bytes.NewReader(simd.As[uint8](values)), size: 4, order: binary.NativeEndian, native: true}, err
}

func fill(src io.Reader, dst []byte) error {
	_, err := io.ReadFull(src, dst)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.Malformed.Errorf("the .npy file is truncated")
	}
	return err
}

// WriteHeader starts a file of float32 values in C order. WriteValues must then supply them all.
func WriteHeader(w io.Writer, shape ...int) error { return writeHeader(w, "f4", shape) }

// WriteIntegers writes a whole file of bytes or of 16-bit numbers.
func WriteIntegers[T uint8 | uint16](w io.Writer, values []T, shape ...int) error {
	if err := writeHeader(w, fmt.Sprint("u", binary.Size(T(0))), shape); err != nil {
		return err
	}
	_, err := w.Write(simd.As[uint8](values))
	return err
}

func writeHeader(w io.Writer, kind string, shape []int) error {
	order := "<"
	if cpu.IsBigEndian {
		order = ">"
	}
	header := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': (", order, kind)
	for _, n := range shape {
		header += fmt.Sprint(n, ", ")
	}
	header = strings.TrimSuffix(header, " ") + "), }"
	start := []byte(Magic + "\x01\x00")
	header += strings.Repeat(" ", 63-(len(start)+2+len(header))%64) + "\n" // the values start on a multiple of 64
	_, err := w.Write(append(binary.LittleEndian.AppendUint16(start, uint16(len(header))), header...))
	return err
}

// WriteValues writes the next values.
func WriteValues(w io.Writer, values []float32) error {
	_, err := w.Write(simd.As[uint8](values))
	return err
}
