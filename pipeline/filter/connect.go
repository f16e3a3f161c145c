package filter

import (
	"slices"
	"unsafe"

	"streetcut/pipeline/simd"
)

// column holds the vertices at one step along the first feature, in the order of their keys. Its rows are a row of
// zeros, which stands for every missing neighbour, then the vertices, and then the copies: a vertex
// that several bands splat into has one for each band but the first.
type column struct {
	first    int // of all the lattice's rows
	vertices int
	copies   []int32 // the row of each one's vertex, counted in the column
	// neighbours holds, for each axis, the rows before and after each vertex, counted in their columns.
	neighbours []int32
}

func (c *column) along(axis int) []int32 { return c.neighbours[2*axis*c.vertices:][:2*c.vertices] }

func (c *column) rows() int { return 1 + c.vertices + len(c.copies) }

// mention is a key in a band's list.
type mention struct {
	key         uint64
	band, index int32
}

func asMentions(words []uint64) []mention {
	return unsafe.Slice((*mention)(unsafe.Pointer(unsafe.SliceData(words))), len(words)/2)
}

// connect numbers the vertices of the bands' lists and finds their neighbours. It replaces each key
// of a list by the row that its band splats into.
func (t *lattice) connect(lists [][]uint64, n *naming) {
	total := 0
	for _, list := range lists {
		total += len(list)
	}
	room := simd.Borrow[uint64](2*total + n.columns) // large enough to hold the vertices' degrees next
	defer simd.Return(room)
	keys, rest := room[:total], simd.As[int32](room[total:])
	indices, ends := make([][]int32, len(lists)), make([][]int32, len(lists))
	for band, list := range lists {
		indices[band], rest = rest[:len(list)], rest[len(list):]
	}
	simd.Parallel(len(lists), func(band int) { ends[band] = byColumn(indices[band], lists[band], n) })
	inColumn := func(band, c int) []int32 { return indices[band][ends[band][c]:ends[band][c+1]] }

	t.columns = make([]column, n.columns)
	starts, most := make([]int, n.columns+1), 0
	for c := range t.columns {
		starts[c+1] = starts[c]
		for band := range lists {
			starts[c+1] += len(inColumn(band, c))
		}
		most = max(most, starts[c+1]-starts[c])
	}
	run := 1 + n.columns/256
	simd.Ranges(n.columns, run, func(from, to int) {
		buffer := simd.Borrow[uint64](4 * most)
		defer simd.Return(buffer)
		for c := from; c < to; c++ {
			mentions, count := asMentions(buffer)[:0], starts[c+1]-starts[c]
			for band, list := range lists {
				for _, index := range inColumn(band, c) {
					mentions = append(mentions, mention{list[index], int32(band), index})
				}
			}
			t.columns[c].number(keys[starts[c]:], sortMentions(mentions, mentions[count:2*count], n.columnBits), lists)
		}
	})

	vertices := 0
	for c := range t.columns {
		t.columns[c].first, t.size, vertices = t.size, t.size+t.columns[c].rows(), vertices+t.columns[c].vertices
		t.tallest = max(t.tallest, 1+t.columns[c].vertices)
	}
	t.neighbours = simd.BorrowZeros[int32](2 * t.corners * vertices)
	for c, rest := 0, t.neighbours; c < n.columns; c++ {
		t.columns[c].neighbours, rest = rest, rest[2*t.corners*t.columns[c].vertices:]
	}
	simd.Ranges(n.columns, run, func(from, to int) {
		for c := from; c < to; c++ {
			own := &t.columns[c]
			for axis := 0; axis < t.corners && own.vertices > 0; axis++ {
				next := c + across(axis)
				link(own.along(axis), t.columns[next].along(axis), keys[starts[c]:][:own.vertices],
					keys[starts[next]:][:t.columns[next].vertices], n.steps[axis])
			}
			for band, list := range lists {
				for _, index := range inColumn(band, c) {
					list[index] += uint64(own.first)
				}
			}
		}
	})
}

// byColumn sorts a list's indices by column. Those of column c are indices[ends[c]:ends[c+1]].
func byColumn(indices []int32, list []uint64, n *naming) (ends []int32) {
	ends = make([]int32, n.columns+2)
	for _, key := range list {
		ends[n.column(key)+2]++
	}
	for c := range n.columns + 1 {
		ends[c+1] += ends[c]
	}
	for index, key := range list {
		end := &ends[n.column(key)+1]
		indices[*end] = int32(index)
		*end++
	}
	return ends
}

// sortMentions is a stable radix sort on the low bits of the keys. It returns either of its slices.
func sortMentions(mentions, spare []mention, keyBits int) []mention {
	const mostBits = 10
	if len(mentions) < 64 {
		slices.SortStableFunc(mentions, func(a, b mention) int { return int(oneIf(a.key > b.key) - oneIf(a.key < b.key)) })
		return mentions
	}
	passes := (keyBits + mostBits - 1) / mostBits
	width := (keyBits + passes - 1) / passes
	for shift, mask := 0, uint64(1)<<width-1; shift < keyBits; shift += width {
		var places [1 << mostBits]int32
		digit := func(m *mention) *int32 { return &places[m.key>>(shift&63)&mask%(1<<mostBits)] }
		for i := range mentions {
			*digit(&mentions[i])++
		}
		for d, total := uint64(0), int32(0); d <= mask; d++ {
			places[d], total = total, total+places[d]
		}
		for i := range mentions {
			place := digit(&mentions[i])
			spare[*place] = mentions[i]
			*place++
		}
		mentions, spare = spare, mentions
	}
	return mentions
}

// number writes the distinct keys of the sorted mentions, and each mention's row to its list.
func (c *column) number(keys []uint64, sorted []mention, lists [][]uint64) {
	var last mention
	for _, m := range sorted {
		keys[c.vertices] = m.key
		c.vertices += int(oneIf(m.key != last.key))
		last = m
	}
	vertex, row := 0, 0
	last = mention{}
	for _, m := range sorted {
		if m.key != last.key {
			vertex++
			row = vertex
		} else if m.band != last.band {
			row, c.copies = c.rows(), append(c.copies, int32(vertex))
		}
		lists[m.band][m.index], last = uint64(row), m
	}
}

// link merges two sorted lists of keys, and notes the pairs where the second is a step after the first.
func link(first, second []int32, firstKeys, secondKeys []uint64, step uint64) {
	for i, j := 0, 0; i < len(firstKeys) && j < len(secondKeys); {
		a, b := firstKeys[i]+step, secondKeys[j]
		found := -oneIf(a == b)
		first[2*i+1], second[2*j] = int32(j+1)&found, int32(i+1)&found
		i, j = i+int(oneIf(a <= b)), j+int(oneIf(a >= b))
	}
}
