# Judges that raise a blocker for each of two calls that a change adds. As checkers, they confirm one until its call is replaced.
- when: '(?s)(?:It read:\W+\w*\s+printKeys|\+migrate.*It read:).*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    CHECK: 1 | refuted | line 2 no longer makes that call
- when: '(?s)Claims to check.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    CHECK: 1 | confirmed | it runs at every start
    CHECK: 2 | confirmed | it runs at every start
- when: '(?s)\+[^\n]*dropTables.*\+[^\n]*printKeys.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: 2
    BLOCKER: critical | the tables are dropped at every start | app.go:2
    QUOTE: dropTables()
    BLOCKER: high | secrets are written to the log | keys.go:2
    QUOTE: printKeys()
- when: '(?s)\+[^\n]*dropTables.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: 1
    BLOCKER: critical | the tables are dropped at every start | app.go:2
    QUOTE: dropTables()
- when: 'COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: none
