# A finding can depend on any package, so each hook takes the whole module.
- id: toolvet
  name: toolvet
  description: Check the tools that the program gives to language models.
  entry: toolvet check
  language: golang
  types: [go]
  pass_filenames: false
- id: toolvet-gen
  name: toolvet gen
  description: Bring each toolvet_gen.go up to date.
  entry: toolvet gen
  language: golang
  types: [go]
  pass_filenames: false
- id: toolvet-export
  name: toolvet export
  description: Bring tools.json up to date.
  entry: toolvet export
  args: [-o, tools.json]
  language: golang
  types: [go]
  pass_filenames: false
