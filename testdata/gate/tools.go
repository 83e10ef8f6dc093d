// Package gate pins what the tests of SARIF and of the action use.
package gate

import _ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif" // for its copy of the schema
