package simd

import (
	"fmt"
	"slices"
)

// variant is a set of kernels for one kind of processor.
type variant struct {
	name  string
	panel int // columns of a product that fit in registers
	kernels
	// The formats that are fastest here, for products that can be quantised and for those that cannot.
	quantised, reduced Format
}

// variants lists what this processor runs, best first. active is in use.
var (
	variants = append(vectorVariants(), variant{name: "go", panel: Span, kernels: twins})
	active   = variants[0]
)

// Variants names the kernel sets that this processor runs, best first.
func Variants() []string {
	names := make([]string, len(variants))
	for i, v := range variants {
		names[i] = v.name
	}
	return names
}

// Active names the kernel set in use.
func Active() string { return active.name }

// Use switches to the named kernel set. Call it while nothing computes, and pack weights after it.
func Use(name string) error {
	i := slices.Index(Variants(), name)
	if i < 0 {
		return fmt.Errorf("this processor has no %q kernels; it runs %v", name, Variants())
	}
	active = variants[i]
	return nil
}

// Format is how the factors of a product are stored. Sums are always float32.
type Format uint8

// The formats, by the values in a 32-bit word: one, two and four.
const (
	Float32 Format = iota
	BFloat16
	// Int8 rotates each run of 64 values by a Hadamard matrix, which keeps dot products and spreads
	// outliers, and then scales each row to ±127.
	Int8
)

func (f Format) String() string { return [...]string{"float32", "bfloat16", "int8"}[f] }

// words returns how many words n values take.
func (f Format) words(n int) int { return n >> f }

// Quantised returns the fastest format for products with fixed weights.
func Quantised() Format { return active.quantised }

// Reduced returns BFloat16 where the processor multiplies it, and Float32 elsewhere.
func Reduced() Format { return active.reduced }
