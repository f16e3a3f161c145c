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
