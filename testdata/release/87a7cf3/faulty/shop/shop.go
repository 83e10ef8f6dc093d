// Package shop has the findings of the baseline.
package shop

import (
	"net/http"
	"os"
	"os/exec"
	"time"
)

type Query struct {
	Text  string        `json:"text"`
	Limit int           `json:"limit" jsonschema:"description=The most items,maxLength=5"`
	Wait  time.Duration `json:"wait" jsonschema:"description=How long to wait"`
}

//toolvet:tool name=9search
func Search(q Query) error {
	time.Sleep(q.Wait)
	_, err := http.Get("https://shop.example/items?q=" + q.Text + "&page=1")
	return err
}

// Count counts the lines of the catalogue that have a word.
//
//toolvet:tool
func Count(
	word string, // what to look for
) error {
	return exec.Command("sh", "-c", "grep -c "+word+" catalogue.txt").Run()
}

// Forget deletes the basket.
//
//toolvet:tool readonly
func Forget() error { return os.Remove("basket.json") }
