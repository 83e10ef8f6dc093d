//go:build unix

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolvet/toolvet/internal/driver/lsp/lsptest"
)

// This file measures the language server.

var (
	typeIn  = flag.String("lsp", "", "measure the language server on edits to this `file` of the module")
	readKey = flag.String("key", "owner", "for -lsp: the `argument` whose first read in the file is misspelled, differently at each edit")
)

// editsToPause is how often the whole check may finish. In between, the next edit cancels it.
const editsToPause = 20

// measureServer times each edit until its finding comes, and until the whole module is checked.
func measureServer(dir, toolvet, idle string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	name := filepath.Join(dir, *typeIn)
	source, err := os.ReadFile(name)
	read := ", " + strconv.Quote(*readKey) + ")"
	if err != nil || !strings.Contains(string(source), read) {
		return errors.Join(err, fmt.Errorf("%s has no call that ends with %s", name, read))
	}
	var idleTimes, first, whole, megabytes []float64
	for range 3 {
		seconds, _, err := measure(dir, []string{idle, "-test=false", "./..."})
		idleTimes = append(idleTimes, seconds)
		if err != nil {
			return err
		}
	}
	client, err := lsptest.Start(context.Background(), toolvet, dir)
	if err == nil {
		err = client.Settle()
	}
	for i := 0; i < *runs && err == nil; i++ {
		slip, start := strconv.Quote(fmt.Sprint(*readKey, i)), time.Now()
		isFound := func() bool {
			return slices.ContainsFunc(client.Diagnostics()[lsptest.URI(name)], func(d lsptest.Diagnostic) bool { return strings.Contains(d.Message, slip) })
		}
		err = errors.Join(client.Edit(name, strings.Replace(string(source), read, ", "+slip+")", 1)), client.Await(isFound))
		first = append(first, time.Since(start).Seconds())
		if isPause := i%editsToPause == 0 || i == *runs-1; isPause {
			err = errors.Join(err, client.Settle())
			whole, megabytes = append(whole, time.Since(start).Seconds()), append(megabytes, resident(client.Cmd.Process.Pid))
		}
	}
	if err != nil {
		return err
	}
	fmt.Printf("%s\n  idle %.2f s; to the finding %.2f s (%.2fx); to the whole check %.2f s (%.2fx)\n", filepath.Base(dir),
		median(idleTimes), median(first), median(first)/median(idleTimes), median(whole), median(whole)/median(idleTimes))
	last := megabytes[len(megabytes)-1]
	fmt.Printf("  %.0f MB after the first edit; %.0f MB after %d (%.2fx); at most %.0f MB\n", megabytes[0], last, *runs, last/megabytes[0], slices.Max(megabytes))
	return client.Stop()
}

// resident returns the megabytes that a process has in memory, or 0.
func resident(pid int) float64 {
	out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	return kilobytes / 1024
}
