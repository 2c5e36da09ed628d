version: "2"
run:
  timeout: 10m
  build-tags: [bench, platforms]
linters:
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - modernize
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    misspell:
      ignore-rules: [mosquitto, noteable] # the MQTT broker, and a word of GitLab's API
    errcheck:
      exclude-functions:
        # A closed terminal or pipe must not change what the helper does.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [claude-council]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
