protocol: vote
question: Which queue suits 50 jobs a second?
flags: [option, Kafka, option, Postgres with SKIP LOCKED, option, SQS]
shows: ["Winner: B) Postgres with SKIP LOCKED", It has 2 of 3 votes cast, 'width="66.7%"', chose B, chose C, Calls and cost]
replies:
  - {to: beta, text: "SQS brings retries and dead letters, and there is nothing to run.\n\nAgainst it: a job no longer commits with its data.\n\nCHOICE: C"}
  - {text: "You already run Postgres, and this load is small for it.\n\nAgainst it: dead rows need vacuuming.\n\nCHOICE: B"}
