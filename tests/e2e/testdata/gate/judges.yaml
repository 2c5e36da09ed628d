# Judges that raise a blocker if, and only if, the change adds a call of dropTables. As checkers, they confirm it while it does.
- when: '(?s)\+[^\n]*dropTables.*Claims to check.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    CHECK: 1 | confirmed | it runs at every start
- when: '(?s)Claims to check.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    CHECK: 1 | refuted | the call has been removed
- when: '(?s)\+[^\n]*dropTables.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: 1
    BLOCKER: critical | the tables are dropped at every start | app.go:2
    QUOTE: dropTables()
    FIX: remove the call
- when: 'COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: none
