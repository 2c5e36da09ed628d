protocol: decide
question: Should we move our background jobs from Postgres to Kafka?
flags: [mode, engineering, file, jobs/claim.go, seed, "4", artifacts, markdown]
shows:
  - Stay on Postgres, and claim jobs with <code>FOR UPDATE SKIP LOCKED</code>
  - Minority report
  - <b>4.48</b>
  - <th scope="row">Correctness</th><td class="heat-8">5.0</td>
  - <td class="heat-8">3–0</td>
  - Simplicity and Operations Reviewer
  - Its reply, as data
  - jobs/claim.go
  - Calls and cost
scores:
  alpha:
    Keep Postgres: [5, 5, 5, 5, 4, 4, 5, 4, 5]
    Measure queue: [4, 4, 4, 5, 4, 3, 4, 5, 3]
    Add an: [4, 3, 4, 3, 5, 4, 2, 4, 4]
    Move to: [3, 2, 2, 2, 3, 4, 1, 2, 3]
    Use a: [4, 3, 3, 4, 3, 3, 4, 3, 4]
  beta:
    Keep Postgres: [5, 4, 5, 5, 3, 4, 5, 4, 5]
    Measure queue: [4, 4, 3, 5, 4, 2, 4, 5, 3]
    Add an: [5, 4, 4, 3, 5, 5, 2, 4, 3]
    Move to: [2, 2, 3, 2, 2, 4, 1, 1, 3]
    Use a: [3, 3, 4, 4, 2, 3, 3, 3, 4]
  gamma:
    Keep Postgres: [5, 4, 4, 5, 4, 4, 5, 3, 5]
    Measure queue: [5, 3, 4, 5, 4, 3, 5, 4, 3]
    Add an: [4, 4, 4, 3, 4, 4, 3, 3, 4]
    Move to: [3, 1, 2, 1, 3, 3, 1, 2, 4]
    Use a: [4, 2, 3, 4, 3, 3, 3, 3, 4]
replies:
  - when: '(?s)## Response (\w)\n\n`+text\nKeep Postgres.*"minority_report"'
    text: |
      {"choice": "${1}", "override_reason": "",
       "decision": "Stay on Postgres, and claim jobs with `FOR UPDATE SKIP LOCKED`.",
       "reasons": ["The duplicate jobs come from a race in `Claim`, which Kafka would move and not remove.",
                   "A job is enqueued in the same transaction as its data. A broker would need an outbox to keep that."],
       "first_action": "Make `Claim` a single `UPDATE … RETURNING`, and test it with 20 workers.",
       "would_change": ["More than 2,000 jobs a second, sustained.", "A second service that must replay the events."],
       "premise": "The load stays near today's 50 jobs a second.",
       "minority_report": "Dead rows from the queue already share a vacuum with the orders table. If analytics is to read these events next year, an outbox is cheaper to add now than under load."}
  - when: 'Your role: Systems Architect'
    text: |
      Add an outbox now, so that a broker can follow without a rewrite.

      **Why**: jobs and their data commit together today, and only an outbox keeps that.

      **Risks**: one more process to run, for a need that may never come.
  - when: 'Your role: Implementation Engineer'
    text: |
      Keep Postgres, and fix the race in `Claim` with `SKIP LOCKED`.

      **Why**: two workers can select the same row before either updates it.

      ```sql
      UPDATE jobs SET state = 'running'
      WHERE id = (SELECT id FROM jobs WHERE state = 'waiting'
                  ORDER BY id FOR UPDATE SKIP LOCKED LIMIT 1)
      RETURNING id, body;
      ```
  - when: 'Your role: Security and Reliability'
    text: |
      Use a managed queue, which brings retries and dead letters with it.

      **Assumptions**: every handler is idempotent, which I could not check.
  - when: 'Your role: Adversarial Critic'
    text: |
      Move to Kafka before the jobs table becomes the bottleneck.

      **Against**: staying costs less today, but a migration under load costs more.
  - text: |
      Measure queue depth and vacuum lag for two weeks before changing anything.

      **First step**: graph the age of the oldest waiting job.
