package report

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// A Meter shows the progress of a long run on a terminal, and nowhere else.
type Meter struct {
	done, total atomic.Int64
	stop        func()
}

// StartMeter returns a meter that starts to write after a second, so that a short run shows none.
func StartMeter(w io.Writer) *Meter {
	m := &Meter{stop: func() {}}
	if !IsTerminal(w) {
		return m
	}
	quit, gone := make(chan struct{}), make(chan struct{})
	m.stop = func() { close(quit); <-gone }
	go func() {
		defer close(gone)
		width := 0
		for wait := time.Second; ; wait = 100 * time.Millisecond {
			select {
			case <-quit:
				if width > 0 {
					fmt.Fprintf(w, "\r%*s\r", width, "")
				}
				return
			case <-time.After(wait):
				line := "toolvet: " + m.String()
				width = max(width, len(line))
				fmt.Fprintf(w, "\r%-*s", width, line)
			}
		}
	}()
	return m
}

// Stop erases the meter, and returns when nothing more will be written.
func (m *Meter) Stop() { m.stop() }

// Update records how many packages have been loaded.
func (m *Meter) Update(done, total int) {
	m.done.Store(int64(done))
	m.total.Store(int64(total))
}

func (m *Meter) String() string {
	switch done, total := m.done.Load(), m.total.Load(); {
	case total == 0:
		return "listing packages"
	case done < total:
		return fmt.Sprintf("loading packages (%d of %d)", done, total)
	}
	return "analysing"
}

// IsTerminal reports whether w writes to a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
