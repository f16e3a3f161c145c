// Package static embeds the stylesheets, the scripts, uPlot and Leaflet.
//
// All files share one fingerprint, which is a folder in their addresses. So browsers may keep them
// for ever, and scripts import each other by plain relative paths.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
)

//go:embed css img js lib/uplot/LICENSE lib/uplot/*.js lib/uplot/*.css lib/leaflet/LICENSE lib/leaflet/*.js lib/leaflet/*.css
var files embed.FS

// Prefix starts the address of every file.
const Prefix = "/static/"

var root = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, _ error) error {
		data, _ := files.ReadFile(path) // a folder has none
		_, _ = fmt.Fprintf(hash, "%s %d %s", path, len(data), data)
		return nil
	})
	return fmt.Sprintf("%s%x/", Prefix, hash.Sum(nil)[:6])
})

// URL returns the address of a file such as "js/chart.js".
func URL(name string) string { return root() + name }

// Handler serves the addresses that URL returns.
func Handler() http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.StripPrefix(root(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			server.ServeHTTP(w, r)
		})).ServeHTTP(w, r)
	})
}
