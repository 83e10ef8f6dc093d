//go:build !old

package main

// quotedAsText is what the schema asks for once invopop knows of the ,string option.
const quotedAsText = `{"v":"1"}`
