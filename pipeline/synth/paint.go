package synth

// rgb is a colour with channels from 0 to 255.
type rgb struct{ r, g, b float64 }

func hex(v uint32) rgb { return rgb{float64(v >> 16), float64(v >> 8 & 255), float64(v & 255)} }

func (c rgb) mix(d rgb, t float64) rgb {
	return rgb{c.r + (d.r-c.r)*t, c.g + (d.g-c.g)*t, c.b + (d.b-c.b)*t}
}

// Shadows are cool and highlights warm, as under a blue sky.
var shadow, sunlight = hex(0x141b30), hex(0xfff6e2)

// lit moves a colour towards sunlight, or for a negative amount towards shadow.
func (c rgb) lit(amount float64) rgb {
	if amount < 0 {
		return c.mix(shadow, -amount)
	}
	return c.mix(sunlight, amount)
}

// paint is a vertical gradient. Paint that is not opaque tints what is there and keeps its labels.
type paint struct {
	top, bottom rgb
	opacity     float64
}

func fade(top, bottom rgb) paint         { return paint{top, bottom, 1} }
func (c rgb) flat() paint                { return fade(c, c) }
func (c rgb) tint(opacity float64) paint { return paint{c, c, opacity} }

// shaded is the colour on a rounded surface that is lit from above.
func (c rgb) shaded(depth float64) paint { return fade(c.lit(depth/2), c.lit(-depth)) }
