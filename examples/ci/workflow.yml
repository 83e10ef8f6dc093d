name: tools
on: pull_request
permissions:
  actions: read # to upload SARIF in a private repository
  contents: read
  security-events: write
jobs:
  toolvet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # Here toolvet is a directory of the repository, such as a submodule.
      - uses: ./toolvet
        with:
          args: -fail-on warning ./...
          sarif-file: toolvet.sarif
          # Write it with toolvet export -effects -o tools.json.
          document: tools.json
          effects: true
      - uses: github/codeql-action/upload-sarif@v4
        if: always()
        with:
          sarif_file: toolvet.sarif
      - name: Compare with the base branch
        run: |
          git fetch --depth 1 origin "$GITHUB_BASE_REF"
          # The pull request that adopts toolvet has nothing to compare with.
          if git cat-file -e FETCH_HEAD:tools.json; then
            git show FETCH_HEAD:tools.json | toolvet diff -markdown - tools.json >> "$GITHUB_STEP_SUMMARY"
          fi
