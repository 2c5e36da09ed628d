protocol: decide
question: Should we move our background jobs from Postgres to Kafka?
shop: true
flags: [mode, engineering, file, shop/jobs.py, seed, "4", artifacts, markdown]
shows:
  - Stay on Postgres, and claim jobs with FOR UPDATE SKIP LOCKED
  - Minority report
  - <b>4.48</b>
  - <th scope="row">Correctness</th><td class="heat-8">5.0</td>
  - <td class="heat-8">3–0</td>
  - Simplicity and Operations Reviewer
  - Its reply, as data
  - shop/jobs.py
  - Calls and cost
