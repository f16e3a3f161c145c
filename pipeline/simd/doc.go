// Package simd holds the hot loops: matrix products, convolution, attention, element-wise
// functions and the filters' inner loops, with the thread pool and the buffers that they run on.
//
// Every kernel has a plain Go twin (twins_*.go) and generated vector versions (gen_*). The best set
// that the processor runs is chosen at start; STREETCUT_KERNELS names another.
//
// Conventions:
//   - Matrices are row-major float32. Images are height × width × channels.
//   - The destination comes first and its length says how much is done. It may be an input too,
//     where the function works element by element.
//   - A plane is Span values. A "planes" argument is any number of planes in a row.
//   - Packed formats are held in []float32 as 32-bit words, whatever the bits mean.
//   - Arguments of the wrong size are bugs, and panic. Nothing here returns an error but Use.
//   - Conv and Attention use all cores; the rest run on the caller's.
package simd

//go:generate go run -C gen .
