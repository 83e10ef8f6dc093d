// Package commands has arguments that stay within their text, and still change what is done.
package commands

import (
	"net/http"
	"net/url"
	"os/exec"
)

//toolvet:tool
func Show(revision string) ([]byte, error) {
	return exec.Command("git", "show", "--stat", revision).Output() // want `^warning: .*option`
}

//toolvet:tool
func ShowFile(name string) ([]byte, error) { return exec.Command("git", "log", "--", name).Output() }

//toolvet:tool
func Notify(text string) error {
	return exec.Command("osascript", "-e", `display notification "`+text+`"`).Run() // want `into a script`
}

//toolvet:tool
func Return(loan string) error {
	r, _ := http.NewRequest(http.MethodDelete, "https://library.example/readers/me/loans/"+url.PathEscape(loan), nil) // want `^warning: .*"\.\."`
	_, err := http.DefaultClient.Do(r)
	return err
}
