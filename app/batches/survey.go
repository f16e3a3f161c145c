package batches

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"streetcut/app/engine"
	"streetcut/app/uploads"
	"streetcut/data/batch"
	"streetcut/data/photo"
	"streetcut/data/places"
	"streetcut/data/video"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/sphere"
)

// Survey says how videos give frames, and how photos find their place on a track.
type Survey struct {
	Every      string `json:"every,omitempty"`      // as video.ParseSpacing reads it
	TimeOffset string `json:"timeOffset,omitempty"` // as places.ParseOffset does
}

// Check refuses settings that cannot be read.
func (s Survey) Check() error {
	_, spacingErr := video.ParseSpacing(s.Every)
	_, offsetErr := places.ParseOffset(s.TimeOffset)
	return cmp.Or(spacingErr, offsetErr)
}

// Plan is the photos that some files come to, with what a person should know about them.
type Plan struct {
	Photos []batch.Photo
	Notes  []string
}

type planner struct {
	Plan
	Disk
	spacing    video.Spacing
	everywhere places.Places
	byFolder   map[string]*places.Places // each with those of the folders above it
	unread     batch.Unread
	taken      int // frames, of all videos so far
}

// Plan puts each video's frames in its place, and gives each photo what the tables and tracks among the
// files say about it. It counts what it leaves out in unread.
func (s Survey) Plan(ctx context.Context, files []batch.Photo, unread batch.Unread, disk Disk) (Plan, error) {
	if err := s.Check(); err != nil {
		return Plan{}, err
	}
	p := planner{Disk: disk, byFolder: map[string]*places.Places{}, unread: unread}
	p.spacing, _ = video.ParseSpacing(s.Every)
	p.everywhere.Offset, _ = places.ParseOffset(s.TimeOffset)
	if err := p.readPlaces(files); err != nil {
		return Plan{}, err
	}
	stills := map[string]bool{}
	for _, file := range files {
		if photo.IsName(file.Name) {
			stills[strings.TrimSuffix(file.Name, path.Ext(file.Name))] = true
		}
	}
	for _, file := range files {
		extension := path.Ext(file.Name)
		isLivePhoto := strings.EqualFold(extension, ".mov") && stills[strings.TrimSuffix(file.Name, extension)]
		switch {
		case file.IsMetadata || places.IsName(file.Name):
		case !video.IsName(file.Name):
			p.Photos = append(p.Photos, file)
		case isLivePhoto || p.spacing == video.Spacing{}:
			unread.Add(file.Name, 1)
		default:
			if err := p.addVideo(ctx, file); err != nil {
				return Plan{}, err
			}
		}
	}
	err := p.place(ctx)
	return p.Plan, err
}

// note keeps the first few.
func (p *planner) note(format string, args ...any) {
	const most = 5
	if len(p.Notes) < most {
		p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
	}
}

// addVideo adds its frames, or one photo that fails with the reason why it has none.
func (p *planner) addVideo(ctx context.Context, file batch.Photo) error {
	frames, err := p.frames(ctx, file)
	if fault.IsInput(err) {
		file.Problem = err.Error()
		frames, err = []batch.Photo{file}, nil
	}
	p.Photos, p.taken = append(p.Photos, frames...), p.taken+len(frames)
	return err
}

func (p *planner) frames(ctx context.Context, file batch.Photo) (frames []batch.Photo, _ error) {
	if _, err := os.Stat(p.Locate(file.Path)); err != nil {
		return nil, fault.Malformed.Errorf("%w", engine.Blame(err))
	}
	v, err := video.Inspect(ctx, p.Locate(file.Path))
	if err != nil {
		return nil, err
	}
	known := p.placesOf(p.Origin(file))
	track, start := known.Track(), p.start(known, file.Name, v)
	add := func(at time.Duration) bool {
		frame, meta := v.FrameAt(at), start
		if !start.Time.IsZero() {
			meta.Time = start.Time.Add(frame.At)
		}
		frames = append(frames, batch.Photo{Path: file.Path, Name: frame.Name(file.Name), Frame: &frame, Meta: &meta})
		return p.taken+len(frames) <= uploads.MaxPhotos
	}
	switch {
	case p.spacing.Time > 0:
		for at := time.Duration(0); at <= v.Last && add(at); at += p.spacing.Time {
		}
	case len(track) == 0:
		return nil, fault.Malformed.Errorf("frames by distance need a GPX track: give one as metadata, or take frames by time, such as every 2s")
	default:
		from := known.TrackTime(start)
		track.Every(p.spacing.Metres, from, from.Add(v.Last), func(when time.Time) bool { return add(when.Sub(from)) })
	}
	switch {
	case len(frames) == 0:
		return nil, fault.Malformed.Errorf("the video %s", known.OffTrack(start))
	case p.taken+len(frames) > uploads.MaxPhotos:
		return nil, fault.TooLarge.Errorf("with this video there would be more frames than the limit of %s: take them further apart", humanize.Comma(uploads.MaxPhotos))
	}
	return frames, nil
}

// saveFrame writes one to a file. A damaged frame is an engine.BadPhoto.
func saveFrame(ctx context.Context, frame video.Frame, source, file string) error {
	err := frame.Save(ctx, source, file)
	if fault.IsInput(err) && !errors.Is(err, video.ErrNoFFmpeg) {
		return engine.Blame(err)
	}
	return err
}

// start returns the time and the projection of a video's first frame.
func (p *planner) start(known *places.Places, name string, v video.Video) photo.Meta {
	var own photo.Meta
	if !v.Start.IsZero() {
		own.Time, own.Offset = v.Start, places.UTC
	}
	if known.Offset != 0 { // the camera's clock is then not UTC, whatever the file says
		own.Offset = ""
	}
	if v.Panorama {
		own.Projection = scene.Equirectangular
	}
	own = known.Locate(name, own)
	if track := known.Track(); own.Time.IsZero() && len(track) > 0 {
		own.Time, own.Offset = track[0].Time, places.UTC
		p.note("%s does not say when it was recorded, so it is taken to start with the track.", name)
	}
	return photo.Meta{Time: own.Time, Offset: own.Offset, Projection: own.Projection}
}

// place locates all photos, if there is anything to do that with.
func (p *planner) place(ctx context.Context) error {
	if !p.hasPlaces() {
		return nil
	}
	isCropped := make([]bool, len(p.Photos)) // if it is a panorama at all
	err := engine.Each(ctx, len(p.Photos), func(_ context.Context, i int) error {
		each := &p.Photos[i]
		if each.Meta == nil {
			header, _ := photo.InspectFile(p.Locate(each.Path)) // a bad photo fails when its turn comes
			each.Meta, isCropped[i] = &header.Meta, !sphere.HasShape(header.Size())
		}
		return nil
	})
	if err != nil {
		return err
	}
	var missing places.Missing
	var moved places.Moved
	var cropped []string
	for i, each := range p.Photos {
		known := p.placesOf(p.Origin(each))
		located := known.Locate(each.Name, *each.Meta)
		if isCropped[i] && located.Projection.IsPanorama() {
			located.Projection, cropped = scene.Flat, append(cropped, each.Name)
		}
		p.Photos[i].Meta = &located
		if each.Problem == "" {
			missing.Add(known, each.Name, located)
			moved.Add(known, each.Name, *each.Meta, located)
		}
	}
	if missing.Unplaced > 0 {
		p.Notes = append(p.Notes, missing.String())
	}
	if moved.Photos > 0 {
		p.Notes = append(p.Notes, moved.String())
	}
	if cropped != nil {
		p.Notes = append(p.Notes, fmt.Sprintf("%s not 2:1, such as %s. A cropped panorama is taken as flat, unless a projection is given.",
			english.Plural(len(cropped), "panorama of the table is", "panoramas of the table are"), cropped[0]))
	}
	return nil
}
