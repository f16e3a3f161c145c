// Package cache keeps values that can be made again in a folder of bounded size. The folder is safe
// to delete at any time, and several processes may share it.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// Cache is a folder of values, each followed by its checksum. It is safe for concurrent use.
type Cache struct {
	dir   string
	limit int64

	mu   sync.Mutex
	room int64 // bytes that can be added before the folder is measured again
}

// New returns the cache in dir. When it passes limit bytes, the values used longest ago go.
func New(dir string, limit int64) *Cache { return &Cache{dir: dir, limit: limit} }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (c *Cache) path(key string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
}

// Has reports whether there is a value for the key, and counts as a use of it.
func (c *Cache) Has(key string) bool { return os.Chtimes(c.path(key), time.Time{}, time.Now()) == nil }

// Get returns the value, in buffer if that is large enough, or nil if it is missing or damaged.
func (c *Cache) Get(key string, buffer []byte) []byte {
	file, err := os.Open(c.path(key))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || info.Size() < crc32.Size {
		return nil
	}
	buffer = slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	value := buffer[:len(buffer)-crc32.Size]
	if _, err := io.ReadFull(file, buffer); err != nil || binary.LittleEndian.Uint32(buffer[len(value):]) != crc32.Checksum(value, castagnoli) {
		return nil
	}
	return value
}

// Put stores a value. It does not wait for the disk: the checksum shows a write that was cut short.
func (c *Cache) Put(key string, value []byte) error {
	if err := c.makeRoom(int64(len(value) + crc32.Size)); err != nil {
		return fmt.Errorf("caching features: %w", err)
	}
	data := binary.LittleEndian.AppendUint32(value, crc32.Checksum(value, castagnoli))
	if err := os.WriteFile(c.path(key), data, 0o644); err != nil {
		return fmt.Errorf("caching features: %w", err)
	}
	return nil
}

// makeRoom measures the folder once in every tenth of the limit, and trims it to nine tenths.
func (c *Cache) makeRoom(size int64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return err
	}
	c.room -= size
	if c.room >= 0 {
		return nil
	}
	entries, err := os.ReadDir(c.dir)
	if err != nil {
		return err
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	c.room = c.limit / 10
	for _, file := range files {
		size += file.Size()
		if size > c.limit-c.room {
			_ = os.Remove(filepath.Join(c.dir, file.Name())) // another process may have been first
		}
	}
	return nil
}
