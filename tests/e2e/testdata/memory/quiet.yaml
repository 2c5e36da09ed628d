# Judges that see nothing. As checkers, they refute a claim if the code has a guard, and otherwise confirm it.
- when: '(?s)if not prices.*Claims to check.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    CHECK: 1 | refuted | the guard above returns 0 first
- when: '(?s)Claims to check.*COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    CHECK: 1 | confirmed | a new cart is empty
- when: 'COUNCIL-BLOCKS-KEY: (\w+)'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: none
