package handlers

import (
	"container/list"
	"context"
	"strings"
	"sync"
)

// memo keeps values that can be made again, up to a number of bytes. Those used longest ago go first.
// It only lets go of them, so a value stays good for whoever has it.
type memo struct {
	limit int64

	mu     sync.Mutex
	bytes  int64
	order  list.List // of *memoItem, the latest first
	items  map[string]*list.Element
	making map[string]*memoItem
}

type memoItem struct {
	key   string
	value any // nil if making it failed
	bytes int64
	made  chan struct{}
}

func newMemo(limit int64) *memo {
	return &memo{limit: limit, items: map[string]*list.Element{}, making: map[string]*memoItem{}}
}

// remember returns the value for a key. Of those who miss it at once, one makes it, and says how many
// bytes it holds. If that fails, perhaps because its caller left, the next tries.
func remember[V any](ctx context.Context, m *memo, key string, build func() (V, int64, error)) (value V, err error) {
	for {
		item, mine := m.claim(key)
		if mine {
			defer m.finish(item)
			if value, item.bytes, err = build(); err == nil {
				item.value = value
			}
			return value, err
		}
		select {
		case <-item.made:
			if item.value != nil {
				return item.value.(V), nil
			}
		case <-ctx.Done():
			return value, ctx.Err()
		}
	}
}

// put keeps a value that is at hand.
func (m *memo) put(key string, value any, bytes int64) {
	if item, mine := m.claim(key); mine {
		item.value, item.bytes = value, bytes
		m.finish(item)
	}
}

// claim returns the key's item. If it is new, the caller must finish it.
func (m *memo) claim(key string) (item *memoItem, isNew bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if element := m.items[key]; element != nil {
		m.order.MoveToFront(element)
		return element.Value.(*memoItem), false
	}
	if isNew = m.making[key] == nil; isNew {
		m.making[key] = &memoItem{key: key, made: make(chan struct{})}
	}
	return m.making[key], isNew
}

func (m *memo) finish(item *memoItem) {
	const overhead = 1 << 10 // so that small values are bounded in number too
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.making, item.key)
	defer close(item.made)
	if item.bytes += overhead; item.value == nil || item.bytes > m.limit {
		return
	}
	m.items[item.key], m.bytes = m.order.PushFront(item), m.bytes+item.bytes
	for m.bytes > m.limit {
		m.remove(m.order.Back())
	}
}

// forget drops the values whose keys start with the prefix.
func (m *memo) forget(prefix string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, element := range m.items {
		if strings.HasPrefix(key, prefix) {
			m.remove(element)
		}
	}
}

func (m *memo) remove(element *list.Element) {
	item := m.order.Remove(element).(*memoItem)
	delete(m.items, item.key)
	m.bytes -= item.bytes
}
