package filter

import (
	"math/bits"

	"streetcut/pipeline/simd"
)

type entry struct {
	key   key
	value int32
}

// table is a hash table in shards, which different goroutines may fill at once. A value of 0 is empty.
type table struct {
	shards [][]entry
}

func (t *table) shardOf(k key) int { return int(uint64(k[0]) * uint64(len(t.shards)) >> 32) }

// find returns the key's entry, or the empty one where it belongs.
func (t *table) find(k key) *entry {
	shard := t.shards[t.shardOf(k)]
	for i := int(uint64(k[1]) * uint64(len(shard)) >> 32); ; i = (i + 1) & (len(shard) - 1) {
		if e := &shard[i]; e.value == 0 || e.key == k {
			return e
		}
	}
}

// connect numbers the vertices of the bands' lists and finds their neighbours. For each list it
// returns the rows that its band splats into.
func (t *lattice) connect(lists [][]key) [][]int32 {
	// A position counts through all the lists from 1. earlier is the key's position before it, or 0.
	starts := make([]int, len(lists)+1)
	starts[0] = 1
	for band, list := range lists {
		starts[band+1] = starts[band] + len(list)
	}
	earlier := simd.Borrow[int32](starts[len(lists)])
	defer simd.Return(earlier)
	all := &table{make([][]entry, t.bands)}
	simd.Parallel(len(all.shards), func(shard int) {
		count := 0
		for _, list := range lists {
			for _, k := range list {
				if all.shardOf(k) == shard {
					count++
				}
			}
		}
		all.shards[shard] = make([]entry, 1<<bits.Len(uint(count+count/2)))
		for band, list := range lists {
			for i, k := range list {
				if all.shardOf(k) == shard {
					e := all.find(k)
					earlier[starts[band]+i] = e.value
					*e = entry{k, int32(starts[band] + i)}
				}
			}
		}
	})

	// Vertices are numbered as they first appear, which keeps those near in the photo near in memory.
	vertexAt, rows := make([]int32, len(earlier)), make([]int32, len(earlier))
	keys := make([]key, 1, len(earlier))
	for band, list := range lists {
		for i, k := range list {
			if p := starts[band] + i; earlier[p] == 0 {
				vertexAt[p], keys = int32(len(keys)), append(keys, k)
			} else {
				vertexAt[p] = vertexAt[earlier[p]]
			}
		}
	}
	t.vertices, t.copies = len(keys), make([][]int32, len(lists))
	renumbered, next := make([][]int32, len(lists)), int32(t.vertices)
	for band := range lists {
		for p := starts[band]; p < starts[band+1]; p++ {
			switch before := int(earlier[p]); {
			case before == 0:
				rows[p] = vertexAt[p]
			case before >= starts[band]:
				rows[p] = rows[before]
			default:
				rows[p], next, t.copies[band] = next, next+1, append(t.copies[band], vertexAt[p])
			}
		}
		renumbered[band] = rows[starts[band]:starts[band+1]]
	}

	simd.Parallel(simd.Corners, func(axis int) {
		neighbours, step := simd.Borrow[int32](2*t.vertices), axisStep(axis)
		clear(neighbours)
		for vertex := 1; vertex < len(keys); vertex++ {
			after := vertexAt[all.find(key{keys[vertex][0] + step[0], keys[vertex][1] + step[1]}).value]
			neighbours[2*vertex+1], neighbours[2*after] = after, int32(vertex)
		}
		neighbours[0] = 0
		t.neighbours[axis] = neighbours
	})
	return renumbered
}
