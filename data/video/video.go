// Package video takes frames from a video with the user's ffmpeg. Each frame is sought and decoded on its own,
// so a long video takes no more memory than a short one, and work on it can stop and go on anywhere.
package video

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"streetcut/data/disk"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
)

var extension = regexp.MustCompile(`^\.(mp4|m4v|mov|avi|mkv|webm|ts|mts|m2ts|wmv|mpe?g|3gp)$`)

// IsName reports whether a file is named like a video.
func IsName(name string) bool { return extension.MatchString(strings.ToLower(path.Ext(name))) }

// ErrNoFFmpeg says how to get it.
var ErrNoFFmpeg = fault.Unsupported.Errorf("a video needs the programs ffmpeg and ffprobe: install them with 'sudo apt install ffmpeg' " +
	"(Debian, Ubuntu), 'brew install ffmpeg' (macOS) or 'winget install ffmpeg' (Windows), and start streetcut again")

// containers are the formats that hold their own pictures. Any other, such as a playlist, could name more files or addresses.
const containers = "mov,matroska,avi,mpegts,mpeg,asf"

// run calls ffmpeg or ffprobe on one local file, with some arguments before it and some after.
func run(ctx context.Context, out io.Writer, program string, before []string, file string, after ...string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	arguments := append(before, "-v", "error", "-protocol_whitelist", "file", "-format_whitelist", containers,
		"-max_pixels", strconv.Itoa(photo.MaxPixels), "-i", "file:"+file)
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, program, append(arguments, after...)...)
	command.Stdout, command.Stderr = out, &complaints
	err = command.Run()
	exit, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot):
		return ErrNoFFmpeg
	case failed && complaints.Len() == 0:
		return fault.Unavailable.Errorf("%s was stopped (%v)", program, exit)
	case failed:
		cause, _, _ := strings.Cut(strings.TrimSpace(complaints.String()), "\n")
		cause = strings.TrimPrefix(speaker.ReplaceAllString(cause, ""), "file:"+file+": ")
		return fault.Malformed.Errorf("the video is damaged, or is no MP4, MOV, MKV, WebM, AVI, MPEG or WMV file (%s: %.200s)", program, strings.TrimSpace(cause))
	}
	return err
}

// speaker is the part of ffmpeg that a message comes from.
var speaker = regexp.MustCompile(`^(\[[^]]*\] )+`)

// Video is what a file says about itself.
type Video struct {
	Last  time.Duration // when its last frame is shown
	Start time.Time     // in UTC; zero if unknown
	// Unindexed says that seeking lands anywhere, and not before the frame that is wanted.
	Unindexed bool
	Panorama  bool
}

// Inspect reads a video's header.
func Inspect(ctx context.Context, file string) (v Video, err error) {
	var out bytes.Buffer
	if err := run(ctx, &out, "ffprobe", []string{"-of", "json", "-select_streams", "V:0", "-show_streams", "-show_format"}, file); err != nil {
		return v, err
	}
	type part struct {
		Format   string `json:"format_name"`
		Duration string
		Rate     string `json:"avg_frame_rate"`
		Tags     struct {
			Created  string `json:"creation_time"`
			Recorded string `json:"com.apple.quicktime.creationdate"`
			Android  string `json:"com.android.version"`
			Duration string // Matroska's, of a stream
		}
		SideData []struct{ Projection string } `json:"side_data_list"`
	}
	var report struct {
		Format  part
		Streams []part
	}
	if err := json.Unmarshal(out.Bytes(), &report); err != nil || len(report.Streams) == 0 {
		return v, fault.Malformed.Errorf("the video has no pictures")
	}
	stream := report.Streams[0]
	spelled := strings.Replace(strings.Replace(stream.Tags.Duration, ":", "h", 1), ":", "m", 1)
	length, err := time.ParseDuration(cmp.Or(stream.Duration, spelled, report.Format.Duration) + "s")
	if err != nil {
		return v, fault.Malformed.Errorf("the video does not say how long it is: mend it with 'ffmpeg -i VIDEO -c copy mended.mkv'")
	}
	frames, seconds := 1, 1
	if _, err := fmt.Sscanf(stream.Rate, "%d/%d", &frames, &seconds); err != nil || frames < 1 {
		frames, seconds = 1, 1
	}
	v.Last = max(0, length-time.Duration(seconds)*time.Second/time.Duration(frames))
	v.Unindexed = strings.HasPrefix(report.Format.Format, "mpeg")
	for _, data := range stream.SideData {
		v.Panorama = v.Panorama || data.Projection == "equirectangular"
	}
	tags := report.Format.Tags
	start, _ := time.Parse(time.RFC3339, cmp.Or(tags.Created, stream.Tags.Created)) // zero if there is none
	if recorded, err := time.Parse("2006-01-02T15:04:05Z0700", tags.Recorded); err == nil {
		start = recorded // an iPhone's creation_time may be that of an export
	} else if tags.Android != "" {
		start = start.Add(-length) // Android stamps the file as it closes it
	}
	// A camera whose clock was never set writes the start of an epoch.
	if start.Year() > 1980 {
		v.Start = start.UTC()
	}
	return v, nil
}

// Frame is a moment of a video.
type Frame struct {
	At time.Duration `json:"at"`
	// Lead is how much earlier the decoding starts.
	Lead time.Duration `json:"lead,omitempty"`
}

// FrameAt returns the frame at a time from the start.
func (v Video) FrameAt(at time.Duration) Frame {
	const longestBetweenKeyframes = 12 * time.Second
	f := Frame{At: at.Truncate(time.Millisecond)}
	if v.Unindexed {
		f.Lead = min(f.At, longestBetweenKeyframes)
	}
	return f
}

// Name returns the frame's own, from that of its video.
func (f Frame) Name(video string) string {
	ms := f.At.Milliseconds()
	return fmt.Sprintf("%s-%02dh%02dm%02d.%03ds.jpg", video, ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}

// Save writes the frame as a JPEG file, upright and with square pixels.
func (f Frame) Save(ctx context.Context, video, file string) error {
	seconds := func(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) }
	before := []string{"-nostdin"}
	if f.At > f.Lead {
		before = append(before, "-ss", seconds(f.At-f.Lead))
	}
	// The way through RGB turns the video's colour matrix into JPEG's.
	var picture bytes.Buffer
	err := run(ctx, &picture, "ffmpeg", before, video, "-ss", seconds(f.Lead), "-map", "0:V:0", "-frames:v", "1",
		"-vf", "scale=iw*sar:ih,setsar=1,format=rgb24", "-pix_fmt", "yuvj420p", "-c:v", "mjpeg", "-q:v", "2", "-f", "image2pipe", "pipe:1")
	if err == nil && picture.Len() == 0 {
		err = fault.Malformed.Errorf("the video has no picture at %v; it may be cut off", f.At)
	}
	if err != nil {
		return err
	}
	return disk.Write(file, disk.Bytes(picture.Bytes()))
}
