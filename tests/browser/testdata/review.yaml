protocol: review
question: Is the job queue ready to ship?
flags: [file, jobs/claim.go]
shows: [Block, Blocked by 2 findings, critical, corroborated, "jobs/claim.go:6", "db.QueryRowContext", confirmed, Calls and cost]
replies:
  - when: '(?s)Claims to check.*COUNCIL-BLOCKS-KEY: (\w+)'
    text: |
      Nothing locks the row between the two statements.

      COUNCIL-BLOCKS-KEY: ${1}
      CHECK: 1 | confirmed | the UPDATE does not test the state, so both workers succeed
  - to: alpha
    when: 'COUNCIL-BLOCKS-KEY: (\w+)'
    text: |
      1. `queue` is joined into the SQL. Pass it as a parameter.
      2. Two workers can select the same row. Lock it with `FOR UPDATE SKIP LOCKED`.

      COUNCIL-BLOCKS-KEY: ${1}
      BLOCKERS: 2
      BLOCKER: critical | Claim joins the queue name into its query, which allows SQL injection | jobs/claim.go:6
      BLOCKER: high | two workers can both mark the same job as running | jobs/claim.go:10
  - to: beta
    when: 'COUNCIL-BLOCKS-KEY: (\w+)'
    text: |
      The query is built from a string that callers control.

      COUNCIL-BLOCKS-KEY: ${1}
      BLOCKERS: 1
      BLOCKER: critical | SQL injection through the queue name in Claim's query | jobs/claim.go:6
      NOTE: low | the comment promises the oldest job, but nothing orders the rows | jobs/claim.go:3
  - {to: gamma}
