# Judges that raise a blocker if, and only if, the change adds a call of dropTables.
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
