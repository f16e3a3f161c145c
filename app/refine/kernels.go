package refine

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/simd"
)

// Kernel has a kernel's weight as "w", and the σ of each axis or group of axes that it compares.
type Kernel map[string]float64

func parseKernel(text string) (Kernel, error) {
	k := Kernel{}
	for field := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(strings.ToLower(field), "=")
		number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if err != nil {
			return nil, fault.Malformed.Errorf("the kernel is %q; it must be like w=5,xy=60,rgb=13", text)
		}
		k[strings.TrimSpace(name)] = number
	}
	if _, ok := k["w"]; !ok || len(k) < 2 {
		return nil, fault.Malformed.Errorf("the kernel %q needs a weight w and at least one σ, like w=5,xy=60,rgb=13", text)
	}
	return k, nil
}

// axis is something that a kernel may compare. The first of its names that the kernel has gives its σ.
type axis struct {
	names  []string
	values func() []float32
}

func (in Inputs) axes() (position, colour, features []axis) {
	each := func(value func(i int) int) func() []float32 {
		return func() []float32 {
			values := make([]float32, in.Energies.W*in.Energies.H)
			for i := range values {
				values[i] = float32(value(i))
			}
			return values
		}
	}
	if shape, step := in.shape(), 1; len(shape) > 1 { // a list has no positions
		for i, names := range [][]string{{"x", "xy", "xyz"}, {"y", "xy", "xyz"}, {"z", "xyz"}}[:len(shape)] {
			side, stride := shape[len(shape)-1-i], step
			position, step = append(position, axis{names, each(func(i int) int { return i / stride % side })}), step*side
		}
	}
	for channel := 0; channel < 3 && in.Photo != nil; channel++ {
		colour = append(colour, axis{[]string{"rgb"[channel : channel+1], "rgb"}, each(func(i int) int { return int(in.Photo.Pix[4*i+channel]) })})
	}
	for band, values := range in.Features {
		features = append(features, axis{[]string{fmt.Sprint("f", band), "f"}, func() []float32 { return values }})
	}
	return position, colour, features
}

// term returns the kernel on some inputs.
func (k Kernel) term(in Inputs, normalisation filter.Normalisation) (filter.Term, error) {
	t, known := filter.Term{Weight: k["w"], Normalisation: normalisation}, []string{"w"}
	var further []float64 // the σ of t.Values
	// take adds the axes that the kernel names. It reports whether that is all of a group that a Term knows by itself.
	take := func(axes []axis, builtIn bool) (whole bool) {
		var named []axis
		var sigma []float64
		for _, a := range axes {
			known = append(known, a.names...)
			if i := slices.IndexFunc(a.names, func(name string) bool { _, ok := k[name]; return ok }); i >= 0 {
				named, sigma = append(named, a), append(sigma, k[a.names[i]])
			}
		}
		if builtIn && len(named) == len(axes) {
			t.Sigma = append(t.Sigma, sigma...)
			return true
		}
		for _, a := range named {
			t.Values = append(t.Values, a.values())
		}
		further = append(further, sigma...)
		return false
	}
	position, colour, features := in.axes()
	t.Position = take(position, len(position) == 2)
	if take(colour, in.Photo != nil) {
		t.Colour = in.Photo
	}
	take(features, false)
	t.Sigma = append(t.Sigma, further...)
	for _, name := range slices.Sorted(maps.Keys(k)) {
		if !slices.Contains(known, name) {
			return t, fault.Malformed.Errorf("a kernel has %q, but these inputs have only %s", name, strings.Join(slices.Compact(slices.Sorted(slices.Values(known))), ", "))
		}
	}
	return t, nil
}

// defaultKernels returns those for inputs with features: the gentle bilateral kernel with the features in
// place of the colours, and without a photo the spatial one too.
func (in Inputs) defaultKernels() []Kernel {
	const spread = 0.2 // of a band's standard deviation: the gentle σrgb is about that of a photo's
	shape := in.shape()
	onFeatures := Kernel{"w": filter.Gentle(image.Point{}).Bilateral.Weight}
	ones := slices.Repeat([]float32{1}, len(in.Features[0]))
	n, centred := float64(len(ones)), make([]float32, len(ones))
	for band, values := range in.Features {
		simd.Mix(centred, values, ones, 1, float32(-simd.Dot(values, ones)/n))
		if deviation := math.Sqrt(simd.Dot(centred, centred) / n); deviation > 0 {
			onFeatures[fmt.Sprint("f", band)] = spread * deviation
		} else {
			onFeatures[fmt.Sprint("f", band)] = 1
		}
	}
	if len(shape) == 1 {
		return []Kernel{onFeatures}
	}
	gentle := filter.Gentle(image.Pt(shape[len(shape)-1], shape[len(shape)-2]))
	if len(shape)+len(in.Features) <= filter.MaxFeatures {
		onFeatures["xyz"] = gentle.Bilateral.XY
	}
	if in.Photo != nil {
		return []Kernel{onFeatures}
	}
	return []Kernel{onFeatures, {"w": gentle.Spatial.Weight, "xyz": gentle.Spatial.XY}}
}

// terms returns all the kernels of a solve, checked.
func (s Settings) terms(in Inputs) (terms []filter.Term, err error) {
	if in.Photo != nil {
		terms = s.Kernels.Terms(in.Photo)
	} else if s.options.Bilateral+s.options.Spatial != "" {
		return nil, fault.Malformed.Errorf("the bilateral and spatial kernels need a photo; use --kernel, such as w=5,xyz=10,f=20")
	}
	further := s.Further
	if further == nil && in.Features != nil {
		further = in.defaultKernels()
	}
	for _, k := range further {
		t, err := k.term(in, s.Kernels.Normalisation)
		if err != nil {
			return nil, err
		}
		terms = append(terms, t)
	}
	for i := range terms {
		terms[i].Compatibility = in.Compatibility
		if err := terms[i].Check(in.size(), in.Energies.L); err != nil {
			return nil, fault.Malformed.Errorf("%w", err)
		}
	}
	return terms, nil
}
