name: toolvet
description: Check the tools that a Go program gives to language models.
inputs:
  args:
    description: Flags and packages for toolvet check, separated by spaces.
    default: ./...
  working-directory:
    description: The directory of the Go module.
    default: .
  sarif-file:
    description: A file to write the findings to as SARIF too, for code scanning.
    default: ""
  document:
    description: A committed document, such as tools.json, that must be current. Its path starts at the module.
    default: ""
  effects:
    description: Whether that document was exported with -effects, and so says what each tool does.
    default: "false"
runs:
  using: composite
  steps:
    - name: Build toolvet
      shell: bash
      # It is built with the Go release that the module is built with, so that it can read that standard library.
      run: |
        release=$(go -C "$DIRECTORY" env GOVERSION)
        GOTOOLCHAIN="${release%%[ -]*}+auto" GOWORK=off GOFLAGS=-buildvcs=false go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/toolvet/" ./cmd/toolvet
        echo "$RUNNER_TEMP/toolvet" >> "$GITHUB_PATH"
      env:
        DIRECTORY: ${{ inputs.working-directory }}
    - name: Check
      shell: bash
      run: |
        read -r -d '' -a args <<< "$ARGS" || true
        if [ -n "$SARIF_FILE" ]; then
          "$RUNNER_TEMP/toolvet/toolvet" check -C "$DIRECTORY" -sarif -root . "${args[@]}" > "$SARIF_FILE" || [ $? = 1 ]
        fi
        "$RUNNER_TEMP/toolvet/toolvet" check -C "$DIRECTORY" -root . "${args[@]}"
      env:
        ARGS: ${{ inputs.args }}
        DIRECTORY: ${{ inputs.working-directory }}
        SARIF_FILE: ${{ inputs.sarif-file }}
    - name: Check the document
      shell: bash
      run: |
        if [ -n "$DOCUMENT" ]; then
          "$RUNNER_TEMP/toolvet/toolvet" export -C "$DIRECTORY" -check -effects="$EFFECTS" -o "$DOCUMENT" ./...
        fi
      env:
        DIRECTORY: ${{ inputs.working-directory }}
        DOCUMENT: ${{ inputs.document }}
        EFFECTS: ${{ inputs.effects }}
