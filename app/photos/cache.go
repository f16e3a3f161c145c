package photos

import (
	"container/list"
	"context"
	"strings"
	"sync"
)

// cache keeps values that can be made again, up to a number of bytes. Those used longest ago go first.
// It only lets go of them, so a value stays good for whoever has it.
type cache struct {
	limit int64

	mu     sync.Mutex
	bytes  int64
	order  list.List // of *cacheItem, the latest first
	items  map[string]*list.Element
	making map[string]*cacheItem
}

type cacheItem struct {
	key   string
	value any // nil if making it failed
	bytes int64
	made  chan struct{}
}

func newCache(limit int64) *cache {
	return &cache{limit: limit, items: map[string]*list.Element{}, making: map[string]*cacheItem{}}
}

// remember returns the value for a key. Of those who miss it at once, one makes it, and says how many
// bytes it holds. If that fails, perhaps because its caller left, the next tries.
func remember[V any](ctx context.Context, c *cache, key string, build func() (V, int64, error)) (value V, err error) {
	for {
		item, mine := c.claim(key)
		if mine {
			defer c.finish(item)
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
func (c *cache) put(key string, value any, bytes int64) {
	if item, mine := c.claim(key); mine {
		item.value, item.bytes = value, bytes
		c.finish(item)
	}
}

// claim returns the key's item. If it is new, the caller must finish it.
func (c *cache) claim(key string) (item *cacheItem, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.items[key]; element != nil {
		c.order.MoveToFront(element)
		return element.Value.(*cacheItem), false
	}
	isNew = c.making[key] == nil
	if isNew {
		c.making[key] = &cacheItem{key: key, made: make(chan struct{})}
	}
	return c.making[key], isNew
}

func (c *cache) finish(item *cacheItem) {
	const overhead = 1 << 10 // so that small values are bounded in number too
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.making, item.key)
	defer close(item.made)
	item.bytes += overhead
	if item.value == nil || item.bytes > c.limit {
		return
	}
	c.items[item.key], c.bytes = c.order.PushFront(item), c.bytes+item.bytes
	for c.bytes > c.limit {
		c.remove(c.order.Back())
	}
}

// forget drops the values whose keys start with the prefix.
func (c *cache) forget(prefix string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, element := range c.items {
		if strings.HasPrefix(key, prefix) {
			c.remove(element)
		}
	}
}

func (c *cache) remove(element *list.Element) {
	item := c.order.Remove(element).(*cacheItem)
	delete(c.items, item.key)
	c.bytes -= item.bytes
}
