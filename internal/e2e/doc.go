// Package e2e holds the tests of the whole product: the command, the drivers, the manual and the real libraries.
//
// Those with the build tag "integration" download large dependencies.
package e2e
