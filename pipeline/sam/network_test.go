package sam

import (
	"image"
	"image/color"
	"math"
	"os"
	"strings"
	"testing"

	"streetcut/pipeline/backbone/backbonetest"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

func load(t testing.TB, precision simd.Format) *Network {
	return sure.Get(Load(sure.Get(os.ReadFile(testenv.SAM(t))), precision))
}

// testPicture is the one that bench/sam_vectors.py gives to PyTorch.
func testPicture(w, h int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			c := color.RGBA{uint8(x / 4), uint8(y / 2), uint8((x/9+y/7)%2*30 + x*y%23), 255}
			if image.Pt(x, y).In(image.Rect(130, 60, 260, 110)) {
				c.R = 220
			}
			if (x-100)*(x-100)+(y-120)*(y-120) < 3600 {
				c.G = 230
			}
			picture.SetRGBA(x, y, c)
		}
	}
	return picture
}

func TestAnswersMatchPyTorch(t *testing.T) {
	const rows, cols, prompts = 15, 18, 3
	file := sure.Get(tensorfile.Parse(sure.Get(os.ReadFile("testdata/answers.safetensors"))))
	logits, scores := file.Tensor("logits", prompts, answers, 4*rows, 4*cols), file.Tensor("scores", prompts, answers)
	picture, inside := testPicture(cols*patch, rows*patch), Click{Point: image.Pt(90, 130)}
	for _, precision := range []simd.Format{simd.Float32, simd.Quantised()} {
		n := load(t, precision)
		e := sure.Get(n.embed(t.Context(), picture, view{picture.Rect, rows, cols}))
		got := [prompts][answers]*Mask{n.decode(e, Prompt{Clicks: []Click{inside}}, nil), n.decode(e, Prompt{Box: image.Rect(130, 60, 260, 110)}, nil)}
		got[2] = n.decode(e, Prompt{Clicks: []Click{inside, {image.Pt(145, 95), true}}}, got[0][3])
		var meanIoU, worst float64
		for i, score := range scores {
			m, both, either := got[i/answers][i%answers], 0, 0
			for j, want := range logits[i*len(m.logits):][:len(m.logits)] {
				logit := m.logits[m.cell(j%(4*cols), j/(4*cols))]
				worst = max(worst, math.Abs(float64(logit-want)), math.Abs(m.Score-float64(min(score, 1))))
				if max(logit, want) > 0 {
					either++
				}
				if min(logit, want) > 0 {
					both++
				}
			}
			meanIoU += float64(both) / float64(either) / float64(len(scores))
		}
		t.Logf("%v: mean IoU %.4f, greatest difference %.4f", precision, meanIoU, worst)
		if !(meanIoU >= 0.97) || precision == simd.Float32 && !(worst < 0.05) {
			t.Errorf("%v is not what PyTorch gives", precision)
		}
	}
}

func TestLoadNamesWhatAnotherFileLacks(t *testing.T) {
	if _, err := Load(backbonetest.File(1), simd.Float32); err == nil || !strings.Contains(err.Error(), "sam-vit-base") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkNetwork(b *testing.B) {
	n, picture := load(b, simd.Quantised()), testPicture(896, 672)
	var e *embedding
	b.Run("embed", func(b *testing.B) {
		for b.Loop() {
			e = sure.Get(n.embed(b.Context(), picture, view{picture.Rect, 42, 56}))
		}
	})
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			n.decode(e, Prompt{Box: image.Rect(130, 60, 260, 110)}, nil)
		}
	})
}
