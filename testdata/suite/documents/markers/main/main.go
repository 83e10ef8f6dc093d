package main

import _ "example.com/suite/documents/markers"

func main() {}
