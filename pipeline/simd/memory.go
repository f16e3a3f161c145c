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
	align, huge := cacheLine, (size+hugePage/4)&^(hugePage-1) // a huge page is taken if it is mostly used
	if huge > 0 {
		align = hugePage
	}
	memory := make([]uint8, max(size, huge)+align)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))&uintptr(align-1):]
	if huge > 0 {
		preferHugePages(memory[:huge])
	}
	return As[T](memory[:size:size])
}

// pools holds free buffers by size class. The garbage collector empties it when they lie idle.
var pools [64 * classesPerOctave]sync.Pool

const classesPerOctave = 8

// classSize returns the bytes of a class's buffers. Each class is at most an eighth larger than the last.
func classSize(class int) int {
	return (classesPerOctave + class%classesPerOctave) << (class / classesPerOctave)
}

// sizeClass returns the least class that holds a size in bytes.
func sizeClass(size int) int {
	shift := bits.Len(uint(max(size, 1024)-1)) - 4
	return (shift-1)*classesPerOctave + (max(size, 1024)-1)>>shift + 1
}

// filler takes the one place in a sync.Pool that other cores cannot reach, so that a large buffer does not.
type filler struct{}

// borrow takes a large buffer from a class up to half an octave larger, before it makes a new one.
func borrow[T Number](n int) (x []T, fresh bool) {
	least, larger := sizeClass(n*int(unsafe.Sizeof(T(0)))), 0
	if classSize(least) >= hugePage {
		larger = classesPerOctave / 2
	}
	for class := least; class <= least+larger; class++ {
		for found := pools[class].Get(); found != nil; found = pools[class].Get() {
			if start, ok := found.(*uint8); ok {
				return As[T](unsafe.Slice(start, classSize(class)))[:n], false
			}
		}
	}
	return As[T](Alloc[uint8](classSize(least)))[:n], true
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
		if class := sizeClass(cap(memory)); classSize(class) == cap(memory) {
			if cap(memory) >= hugePage/2 {
				pools[class].Put(&filler{})
			}
			pools[class].Put(unsafe.SliceData(memory))
		}
	}
}
