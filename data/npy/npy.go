// Package npy reads and writes NumPy's .npy files of floating-point numbers as streams, so that an
// array is checked by its header and is never held twice.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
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

	src     io.Reader
	size    int // of a value, in bytes
	order   binary.ByteOrder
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
	r := &Reader{src: src, Fortran: fortran[1] == "True", size: map[string]int{"f2": 2, "f4": 4, "f8": 8}[descr[2]], order: binary.LittleEndian}
	if r.size == 0 {
		return nil, fault.Unsupported.Errorf("the array's type is %q, not float16, float32 or float64: "+
			"save scores with astype('float32'), or labels as a PNG mask", descr[2])
	}
	if descr[1] == ">" {
		r.order = binary.BigEndian
	}
	r.native = r.size == 4 && cpu.IsBigEndian == (descr[1] == ">")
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

// Read fills dst with the next values.
func (r *Reader) Read(dst []float32) error {
	if r.native {
		return fill(r.src, simd.As[uint8](dst))
	}
	if len(r.scratch) < len(dst)*r.size {
		r.scratch = make([]byte, len(dst)*r.size)
	}
	if err := fill(r.src, r.scratch[:len(dst)*r.size]); err != nil {
		return err
	}
	for i := range dst {
		value := r.scratch[i*r.size:]
		switch r.size {
		case 2:
			dst[i] = float16.Frombits(r.order.Uint16(value)).Float32()
		case 4:
			dst[i] = math.Float32frombits(r.order.Uint32(value))
		default:
			dst[i] = float32(math.Float64frombits(r.order.Uint64(value)))
		}
	}
	return nil
}

func fill(src io.Reader, dst []byte) error {
	_, err := io.ReadFull(src, dst)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.Malformed.Errorf("the .npy file is truncated")
	}
	return err
}

// WriteHeader starts a file of float32 values in C order. WriteValues must then supply them all.
func WriteHeader(w io.Writer, shape ...int) error {
	order := "<"
	if cpu.IsBigEndian {
		order = ">"
	}
	header := fmt.Sprintf("{'descr': '%sf4', 'fortran_order': False, 'shape': (", order)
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
