package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar that appears with the first news. It is safe for concurrent use.
type progress struct {
	mu      sync.Mutex
	out     io.Writer
	options []progressbar.Option
	bar     *progressbar.ProgressBar
}

var inBytes = progressbar.OptionShowBytes(true)

func (a *invocation) progress(title string, options ...progressbar.Option) *progress {
	pause := 10 * time.Second // a log file needs few updates
	if file, ok := a.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		pause = 100 * time.Millisecond
	}
	return &progress{out: a.stderr, options: append(options,
		progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(title), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(pause), progressbar.OptionSetWidth(16), progressbar.OptionSetTheme(progressbar.ThemeASCII),
	)}
}

func (p *progress) with(total int64, change func(*progressbar.ProgressBar)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, p.options...)
	}
	change(p.bar)
}

func (p *progress) show(done, total int64) {
	p.with(total, func(bar *progressbar.ProgressBar) { _ = bar.Set64(done) })
}

// advance counts one more of total.
func (p *progress) advance(total int) {
	p.with(int64(total), func(bar *progressbar.ProgressBar) { _ = bar.Add(1) })
}

// note writes a line of its own, after which the bar goes on.
func (p *progress) note(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		format = "\n" + format
	}
	_, _ = fmt.Fprintf(p.out, format+"\n", args...)
}

// close ends the bar's line, if it has one.
func (p *progress) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_, _ = io.WriteString(p.out, "\n")
		p.bar = nil
	}
}
