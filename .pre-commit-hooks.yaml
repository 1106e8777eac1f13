- id: evcompat
  name: evcompat
  description: Stops a commit that breaks an event contract on the default branch
  entry: evcompat diff --staged
  language: rust
  pass_filenames: false
  # A commit that only deletes a contract lists no files.
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: evcompat-installed
  name: evcompat
  description: The same, with the evcompat on PATH, so that nothing is built
  entry: evcompat diff --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
