# Judges that raise a blocker if, and only if, the plan drops the table first.
- when: '(?s)Copy the table.*Claims to check.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    CHECK: 1 | refuted | step 1 copies the table
- when: '(?s)Claims to check.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    CHECK: 1 | confirmed | nothing is left to copy
- when: '(?s)Drop the table first.*Review the plan above.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: 1
    BLOCKER: critical | the table is dropped before it is copied | stdin:1
    QUOTE: Drop the table first
    FIX: copy it first
- when: 'COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: none
