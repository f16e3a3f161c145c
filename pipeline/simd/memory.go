package simd

import (
	"math/bits"
	"sync"
	"unsafe"
)

// Number is an element of a buffer.
type Number interface {
	uint8 | uint16 | int32 | uint32 | uint64 | float32
}

// As returns the same memory as elements of another type.
func As[To, From Number](x []From) []To {
	var from From
	var to To
	size := func(n int) int { return n * int(unsafe.Sizeof(from)) / int(unsafe.Sizeof(to)) }
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), size(cap(x)))[:size(len(x))]
}

const (
	cacheLine = 64
	hugePage  = 2 << 20
)

// Alloc returns n zeros that start on a cache line. Large buffers ask for huge pages, which makes
// touching them for the first time several times faster.
func Alloc[T Number](n int) []T {
	size := n * int(unsafe.Sizeof(T(0)))
	align, usable := cacheLine, size
	if size >= hugePage/2 {
		align, usable = hugePage, (size+hugePage-1)&^(hugePage-1)
	}
	memory := make([]uint8, usable+align)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))&uintptr(align-1):]
	if align == hugePage {
		preferHugePages(memory[:usable])
	}
	return As[T](memory[:size:size])
}

// pools holds free buffers by size class. The garbage collector empties it when they lie idle.
var pools [64 * classesPerOctave]sync.Pool

const classesPerOctave = 8

// sizeClass rounds a size in bytes up by at most an eighth.
func sizeClass(size int) (class, rounded int) {
	shift := bits.Len(uint(max(size, 1024)-1)) - 4
	steps := (max(size, 1024)-1)>>shift + 1
	return (shift-1)*classesPerOctave + steps, steps << shift
}

func borrow[T Number](n int) (x []T, fresh bool) {
	class, size := sizeClass(n * int(unsafe.Sizeof(T(0))))
	if start, ok := pools[class].Get().(*uint8); ok {
		return As[T](unsafe.Slice(start, size))[:n], false
	}
	return As[T](Alloc[uint8](size))[:n], true
}

// Borrow returns a buffer of n elements with any contents. Return lets it be used again.
func Borrow[T Number](n int) []T {
	x, _ := borrow[T](n)
	return x
}

// BorrowZeros is Borrow for a buffer of zeros.
func BorrowZeros[T Number](n int) []T {
	x, fresh := borrow[T](n)
	if !fresh {
		Ranges(n, 1<<18, func(from, to int) { clear(x[from:to]) })
	}
	return x
}

// Return gives back buffers from Borrow. Nothing may use them afterwards. Nil ones are skipped.
func Return[T Number](buffers ...[]T) {
	for _, x := range buffers {
		memory := As[uint8](x)
		if class, size := sizeClass(cap(memory)); size == cap(memory) {
			pools[class].Put(unsafe.SliceData(memory))
		}
	}
}
