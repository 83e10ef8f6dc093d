package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
)

// This file converts between file names and URIs. A file has one name, without links, however the editor spells it.

// spellings has, by their real names, the files and folders that the editor has opened.
type spellings map[string]string

// note records how the editor spells a file or a folder, and returns its real name.
func (s spellings) note(uri string) string {
	name := nameOf(uri)
	if name != "" {
		s[name] = pathOf(uri)
	}
	return name
}

// uriOf returns the URI that the editor knows a file by, which follows that of the nearest thing that it has opened.
func (s spellings) uriOf(name string) string {
	for known := name; known != filepath.Dir(known); known = filepath.Dir(known) {
		if spelling, isKnown := s[known]; isKnown {
			name = spelling + strings.TrimPrefix(name, known)
			break
		}
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}).String()
}

// nameOf returns the real name of what a URI stands for, or "". A Go file keeps its place, since that decides its package.
func nameOf(uri string) string {
	path := pathOf(uri)
	dir, base := path, ""
	if filepath.Ext(path) == ".go" {
		dir, base = filepath.Split(path)
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil && path != "" {
		return filepath.Join(target, base)
	}
	return path
}

// pathOf returns the path in a URI, or "".
func pathOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return ""
	}
	if withDrive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(withDrive) != "" {
		return filepath.Clean(strings.ToUpper(withDrive[:1]) + withDrive[1:])
	}
	return filepath.Clean(u.Path)
}
