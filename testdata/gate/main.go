// This program validates the SARIF log on its standard input against the schema of SARIF 2.1.0.
package main

import (
	"io"
	"log"
	"os"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

func main() {
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	report, err := sarif.FromBytes(data)
	if err == nil {
		err = report.Validate()
	}
	if err != nil {
		log.Fatal(err)
	}
}
