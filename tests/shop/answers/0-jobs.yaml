about: kafka|jobs
answers:
  - {task: specialist, text: PostgreSQL job queues}
  - task: advise
    role: Implementation|Executor
    text: |
      Keep Postgres, and fix the race in `claim` with `SKIP LOCKED`.

      Two workers can select the same row before either updates it (shop/jobs.py:9).

      ```sql
      UPDATE jobs SET state = 'running'
      WHERE id = (SELECT id FROM jobs WHERE state = 'waiting'
                  ORDER BY id FOR UPDATE SKIP LOCKED LIMIT 1)
      RETURNING *;
      ```
  - {task: advise, role: Architect|Principles, text: "Add an outbox now, so that a broker can follow without a rewrite.\n\nIt is one more process to run, for a need that may never come."}
  - {task: advise, role: Reliability|Expansionist, text: "Use a managed queue, which brings retries and dead letters with it.\n\nI assume that every handler can safely run twice."}
  - {task: advise, role: Adversarial|Contrarian, text: "Move to Kafka before the jobs table becomes the bottleneck.\n\nStaying costs less today, but a migration under load costs more."}
  - {task: advise, text: "Measure the queue for two weeks before changing anything.\n\nStart by graphing the age of the oldest waiting job."}
  - {task: argue, text: "The race is in `claim`, and one statement mends it. I concede that nobody has measured the load."}
  - {task: referee, text: '{"concessions": [], "unresolved": ["Whether the load will grow. A graph of jobs a second would show it."]}'}
  - task: verdict
    text: >
      {"choice": "{Keep Postgres}", "agreeing": ["{Keep Postgres}"], "override_reason": "",
      "decision": "Stay on Postgres, and claim jobs with FOR UPDATE SKIP LOCKED.",
      "reasons": ["Jobs run twice because of a race in claim (shop/jobs.py:9). Kafka would also deliver some twice.",
      "A job can be saved in the same transaction as its order. A broker would need an outbox for that."],
      "first_action": "Make claim a single UPDATE, and test it with 20 workers.",
      "would_change": ["More than 2,000 jobs a second, sustained.", "A second service that must replay the events."],
      "premise": "The load stays near today's.",
      "minority_report": "If analytics is to read these events next year, an outbox is cheaper to add now than under load."}
marks:
  - words: Keep Postgres
    risk: Dead rows need vacuuming.
    scores: {openai: [5, 5, 5, 5, 4, 4, 5, 4, 5], anthropic: [5, 4, 5, 5, 3, 4, 5, 4, 5], gemini: [5, 4, 4, 5, 4, 4, 5, 3, 5]}
  - words: Measure the queue
    risk: Jobs go on running twice meanwhile.
    scores: {openai: [4, 4, 4, 5, 4, 3, 4, 5, 3], anthropic: [4, 4, 3, 5, 4, 2, 4, 5, 3], gemini: [5, 3, 4, 5, 4, 3, 5, 4, 3]}
  - words: Add an outbox
    risk: The broker may never be needed.
    scores: {openai: [4, 3, 4, 3, 5, 4, 2, 4, 4], anthropic: [5, 4, 4, 3, 5, 5, 2, 4, 3], gemini: [4, 4, 4, 3, 4, 4, 3, 3, 4]}
  - words: Move to Kafka
    risk: Nobody on the team has run it.
    scores: {openai: [3, 2, 2, 2, 3, 4, 1, 2, 3], anthropic: [2, 2, 3, 2, 2, 4, 1, 1, 3], gemini: [3, 1, 2, 1, 3, 3, 1, 2, 4]}
  - words: Use a managed queue
    risk: A job can be lost between the commit and the send.
    scores: {openai: [4, 3, 3, 4, 3, 3, 4, 3, 4], anthropic: [3, 3, 4, 4, 2, 3, 3, 3, 4], gemini: [4, 2, 3, 4, 3, 3, 3, 3, 4]}
