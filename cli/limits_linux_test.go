package cli_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/data/npy"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// capped lets a process take 400 MB, which is less than any of the inputs here would need.
func capped(p *process) *process {
	p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -d 400000 && exec "$@"`, "sh"}, p.Args...)
	return p
}

// claimingPNG has the header of a picture of this size, with 8 bytes a pixel.
func claimingPNG(w, h uint32) []byte {
	data := asPNG(image.NewNRGBA64(image.Rect(0, 0, 1, 1)))
	binary.BigEndian.PutUint64(data[16:], uint64(w)<<32|uint64(h))
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func claimingArray(h, w, labels int) []byte {
	var file bytes.Buffer
	return sure.Get(&file, npy.WriteHeader(&file, h, w, labels)).Bytes()
}

func claimingZip(size uint64) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	sure.Get(archive.CreateRaw(&zip.FileHeader{Name: "images/a.png", Method: zip.Deflate, UncompressedSize64: size}))
	return sure.Get(&file, archive.Close()).Bytes()
}

func oversized() map[string][]byte {
	manyLabels := image.NewGray(image.Rect(0, 0, 2048, 2048))
	allowed := image.NewGray(manyLabels.Rect)
	noise, halves := image.NewRGBA(image.Rect(0, 0, 1500, 1000)), &image.Gray{Pix: []uint8{0, 0, 1, 0, 1, 1}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for i := 3; i < len(noise.Pix); i += 4 {
		noise.Pix[i] = 255
	}
	for i := range 255 {
		manyLabels.Pix[i], allowed.Pix[i] = uint8(i), uint8(i%30)
	}
	return map[string][]byte{
		"photo.png": asPNG(image.NewGray(manyLabels.Rect)), "mask.png": asPNG(manyLabels),
		"allowed.png": asPNG(allowed), "huge.png": claimingPNG(20_000, 20_000), "heavy.png": nil,
		"tall.png": claimingPNG(1, 12_000_000), "wide.png": claimingPNG(12_000_000, 1), "narrow.png": asPNG(image.NewGray(image.Rect(0, 0, 1, photo.MaxSide))),
		"largest.png": claimingPNG(12_000, 10_000), "noise.png": asPNG(noise), "halves.png": asPNG(halves),
		"values.npy": claimingArray(2048, 2048, 200), "labels.npy": claimingArray(2048, 2048, 256),
		"large.zip": claimingZip(51 << 30), "bomb.zip": claimingZip(1 << 30),
		"model.safetensors": binary.LittleEndian.AppendUint64(nil, 4<<30),
	}
}

func TestCommandsRefuseBeforeTheyAllocate(t *testing.T) {
	t.Parallel()
	testenv.Backbone(t)
	dir := t.TempDir()
	saveAll(dir, oversized())
	check(t, os.Truncate(filepath.Join(dir, "heavy.png"), 10*photo.MaxBytes))
	for line, says := range map[string]string{
		"crf photo.png allowed.png --out out.png":                 "raise --memory-gb",
		"crf photo.png allowed.png --out out.png --memory-gb 8":   "fatal error", // so the cap does bite
		"segment tall.png --out out":                              "limit for a side",
		"segment wide.png --out out":                              "limit for a side",
		"segment narrow.png --out out":                            "raise --memory-gb",
		"crf largest.png mask.png --out out.png":                  "lattice",
		"segment huge.png --out out":                              "120 megapixels",
		"segment heavy.png --out out":                             "100 MB",
		"segment photo.png --out out --model model.safetensors":   "model.safetensors",
		"crf photo.png huge.png --out out.png":                    "120 megapixels",
		"crf photo.png mask.png --out out.png":                    "pixels × labels",
		"crf photo.png values.npy --out out.png":                  "pixels × labels",
		"crf photo.png labels.npy --out out.png":                  "limit is 255",
		"crf photo.png mask.png --out out.png --iterations 10001": "10000",
		"train synthetic --out m --views 1000001":                 "1000000",
		"dataset add large.zip":                                   "50 GB",
		"dataset add bomb.zip":                                    "200 times",
	} {
		p := capped(command(t, filepath.Join(dir, "home"), strings.Fields(line)...))
		p.Dir = dir
		if p.Run() == nil || !strings.Contains(p.log(), says) || says != "fatal error" && p.ProcessState.ExitCode() != 1 {
			t.Errorf("%s: want a refusal that says %q", line, says)
		}
	}
}

func TestTheServerRefusesBeforeItAllocates(t *testing.T) {
	t.Parallel()
	s, files := capped(serverCommand(t, t.TempDir())).listening(), oversized()
	file := func(key, name string) field { return field{key, name, files[name]} }
	for _, c := range []struct {
		status     int
		call, says string
		body       []any
	}{
		{413, "POST /segment", "120 megapixels", []any{file("photo", "huge.png")}},
		{413, "POST /crf", "pixels × labels", []any{file("photo", "photo.png"), file("unary", "values.npy")}},
		{413, "POST /crf", "pixels × labels", []any{file("photo", "photo.png"), file("unary", "mask.png")}},
		{413, "POST /crf", "limit is 255", []any{file("photo", "photo.png"), file("unary", "labels.npy")}},
		{413, "POST /segment", "limit for a side", []any{file("photo", "wide.png")}},
		{413, "POST /crf", "lattice", []any{file("photo", "largest.png"), file("unary", "halves.png")}},
		{413, "POST /crf?bilateral=10,1,1", "memory", []any{file("photo", "noise.png"), file("unary", "halves.png")}},
		{413, "POST /batches", "50 GB", []any{file("zip", "large.zip")}},
		{413, "POST /batches", "1000 bytes", []any{field{"photo", strings.Repeat("a/", 501), nil}}},
		{400, "POST /models", "model.safetensors", []any{file("model", "model.safetensors")}},
		{400, "POST /runs", "depth", []any{strings.Repeat("[", 10_001)}},
	} {
		if answer := s.call(c.status, c.call, c.body...); !bytes.Contains(answer, []byte(c.says)) {
			t.Errorf("%s: got %s, want %q", c.call, answer, c.says)
		}
	}
	s.ends(s.addZip("bomb.zip", files["bomb.zip"]), store.Failed, "200 times")

	// A body that announces too much is refused before a byte of it has come.
	for path, says := range map[string]string{"segment": "100 MB", "models": "128 MiB", "batches": "50 GiB", "datasets": "50 GiB", "runs": "1.0 MiB"} {
		connection := sure.Get(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))
		sure.Get(fmt.Fprintf(connection, "POST /api/v1/%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", path, int64(60)<<30))
		if path == "runs" { // JSON is read up to its limit
			sure.Get(connection.Write(bytes.Repeat([]byte(" "), 1<<20+1)))
		}
		answer, err := http.ReadResponse(bufio.NewReader(connection), nil)
		check(t, err)
		if body := sure.Get(io.ReadAll(answer.Body)); answer.StatusCode != http.StatusRequestEntityTooLarge || !bytes.Contains(body, []byte(says)) {
			t.Errorf("%s: status %d, %s", path, answer.StatusCode, body)
		}
		_, _ = answer.Body.Close(), connection.Close()
	}
}
