package backbone

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
	"streetcut/pipeline/vit"
)

// The layers of a block, as the checkpoint names them.
const (
	query, key, value         = "attention.attention.query", "attention.attention.key", "attention.attention.value"
	project, expand, contract = "attention.output.dense", "mlp.fc1", "mlp.fc2"
)

func blockName(i int) string { return fmt.Sprint("encoder.layer.", i) }

// Load packs the weights in a DINOv2's model.safetensors for the given precision. It takes the sizes
// from the file, and works out its SHA-256 unless that is given. It keeps no reference to data.
func Load(data []byte, digest string, tuning *Tuning, precision simd.Format) (*Backbone, error) {
	file, err := tensorfile.Parse(data)
	if err != nil {
		return nil, err
	}
	b := &Backbone{Spec: Spec{Width: file.Len("embeddings.cls_token"), SHA256: digest}, Tuning: tuning, Precision: precision}
	for file.Len(blockName(b.Depth)+".norm1.weight") > 0 {
		b.Depth++
	}
	if err := b.Check(); err != nil {
		return nil, fmt.Errorf("not a DINOv2, with embeddings.cls_token and its blocks: %w", err)
	}
	if digest == "" {
		var hashing sync.WaitGroup
		hashing.Go(func() { b.SHA256 = fmt.Sprintf("%x", sha256.Sum256(data)) })
		defer hashing.Wait()
	}
	width, hidden := b.Width, vit.Expansion*b.Width
	root := vit.Loader{File: file, Format: precision}
	if tuning != nil {
		root.Change = tuning.applier()
	}
	class := root.Values("embeddings.cls_token", 1, 1, width)
	positions := root.Values("embeddings.position_embeddings", 1, 1+trainedGrid*trainedGrid, width)
	b.patches = root.Patches("embeddings.patch_embeddings.projection", width, Patch)
	for i := range b.Depth {
		l := root.Within(blockName(i))
		b.blocks = append(b.blocks, vit.Block{
			QKV:      l.AfterNorm("norm1", width, width, query, key, value),
			Project:  l.Linear(project, width, width, l.Values("layer_scale1.lambda1", width)),
			Expand:   l.AfterNorm("norm2", hidden, width, expand),
			Contract: l.Linear(contract, width, hidden, l.Values("layer_scale2.lambda1", width)),
		})
	}
	if file.Err != nil {
		return nil, fmt.Errorf("not a DINOv2: %w", file.Err)
	}
	b.class, b.positions = slices.Clone(class), slices.Clone(positions[width:])
	simd.Add(b.class, positions, 1)
	return b, nil
}
