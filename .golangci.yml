version: "2"

run:
  build-tags: [integration]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - toolvet
    - unconvert
    - unparam
    - usetesting
  settings:
    custom:
      toolvet:
        type: module
        settings:
          targets: [mcp]
    errcheck:
      # A failed write to the terminal cannot be reported anywhere.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.RemoveAll]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - path: examples/mistakes/
        linters: [toolvet]
      # These test what is said of misspelled words.
      - path: internal/(discover/marker/marker|support/spell/spell)_test\.go
        linters: [misspell]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/toolvet/toolvet]
