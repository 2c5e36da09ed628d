# Hooks for pre-commit.com. docs/gate.md shows how to use them.
- id: council-commit
  name: council review of the commit
  description: Has several vendors' models review what is staged, and stops the commit on a blocker.
  entry: scripts/git-hook commit
  language: script
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
  # The review asks git what has changed, and a deletion is a change too.
  pass_filenames: false
  always_run: true
  # A review that passes can still have notes.
  verbose: true

- id: council-push
  name: council review of the push
  description: Has several vendors' models review the commits that no remote has yet, and stops the push on a blocker.
  entry: scripts/git-hook push
  language: script
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
  pass_filenames: false
  always_run: true
  verbose: true
