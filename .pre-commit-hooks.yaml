# Each takes its chart or its manifests in `args`; the default is the repository's root.
- id: chartgen-generate
  name: chartgen generate --check
  description: Fails if chartgen's parts of a chart are out of date, or were edited by hand.
  entry: chartgen generate --check
  args: [.]
  language: python
  pass_filenames: false
- id: chartgen-snapshot
  name: chartgen snapshot
  description: Fails if a chart no longer renders as its snapshots say. Needs Helm on PATH.
  entry: chartgen snapshot
  args: [.]
  language: python
  pass_filenames: false
- id: chartgen-lint
  name: chartgen lint
  description: Fails on a bug in a chart or a manifest. Give their paths in `args`. Charts need Helm on PATH.
  entry: chartgen lint
  args: [.]
  language: python
  pass_filenames: false
  files: \.(ya?ml|json|tpl|txt)$
