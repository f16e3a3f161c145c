package photo

import (
	"image"

	"streetcut/data/npy"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/simd"
)

// IsArray reports whether an array is a photo: H×W×3 bytes.
func IsArray(r *npy.Reader) bool {
	return r.Bytes && len(r.Shape) == 3 && r.Shape[2] == 3 && npy.Count(r.Shape) > 0
}

// FromArray returns the photo that an array is.
func FromArray(r *npy.Reader) (*image.RGBA, error) {
	if !IsArray(r) {
		return nil, fault.Malformed.Errorf("the array is no photo, which has H×W×3 values of type uint8")
	}
	if npy.Count(r.Shape)/3 > MaxPixels || max(r.Shape[0], r.Shape[1]) > MaxSide {
		return nil, fault.TooLarge.Errorf("the photo has %d×%d pixels, and the limits are %d in all and %d a side", r.Shape[1], r.Shape[0], MaxPixels, MaxSide)
	}
	r, err := r.InCOrder()
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, r.Shape[1], r.Shape[0]))
	values, rgb := make([]float32, 3*r.Shape[1]), make([]uint8, 3*r.Shape[1])
	for y := range r.Shape[0] {
		if err := r.Read(values); err != nil {
			return nil, err
		}
		simd.ToBytes(rgb, values)
		Widen(picture.Pix[y*picture.Stride:], rgb)
	}
	return picture, nil
}

// Widen writes pixels of three bytes as opaque ones of four.
func Widen(rgba, rgb []uint8) {
	for ; len(rgb) >= 3; rgba, rgb = rgba[4:], rgb[3:] {
		*(*[4]uint8)(rgba) = [4]uint8{rgb[0], rgb[1], rgb[2], 255}
	}
}
