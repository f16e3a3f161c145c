package mask

import (
	"image"
	"image/color"
	"image/draw"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

func makeOpaque(picture image.Image) {
	switch p := picture.(type) {
	case *image.NRGBA:
		for i := 3; i < len(p.Pix); i += 4 {
			p.Pix[i] = 255
		}
	case *image.NRGBA64:
		for i := 6; i < len(p.Pix); i += 8 {
			p.Pix[i], p.Pix[i+1] = 255, 255
		}
	}
}

// withoutAlpha returns the alpha channel if that is where the mask is: if what shows is all black, or is
// a cut-out of a photo. Any other picture is returned as it is.
func withoutAlpha(picture image.Image) (image.Image, error) {
	_, isPaletted := picture.(*image.Paletted)
	if p, ok := picture.(interface{ Opaque() bool }); isPaletted || !ok || p.Opaque() {
		return picture, nil
	}
	straight := image.NewNRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(straight, straight.Rect, picture, picture.Bounds().Min, draw.Src)
	alpha, colours, last := image.NewGray(straight.Rect), map[color.RGBA]bool{}, color.RGBA{A: 1}
	for i := range alpha.Pix {
		p := straight.Pix[4*i:]
		alpha.Pix[i] = p[3]
		if c := (color.RGBA{R: p[0], G: p[1], B: p[2]}); p[3] > 127 && c != last && len(colours) <= scene.MaxClasses {
			colours[c], last = true, c
		}
	}
	switch hasBlack := colours[color.RGBA{}]; {
	case len(colours) > scene.MaxClasses, hasBlack && len(colours) == 1:
		return alpha, nil
	case hasBlack:
		return nil, fault.Unsupported.Errorf("the mask has both black and transparent pixels, which would be one label: save it without transparency")
	}
	return picture, nil
}
