about: redis|carts live
answers:
  - {task: vote, seat: gemini, text: "Carts change often and expire, which Redis does by itself. It is one more server to run.\n\nCHOICE: {option Redis}"}
  - {task: vote, text: "A cart can then become an order in one transaction. Old carts will need a clean-up job.\n\nCHOICE: {option Postgres}"}
  - task: vote-chair
    text: |
      Postgres won, because a cart can become an order in one transaction.

      Response {which Redis does} chose Redis, which expires old carts by itself. That would matter at thousands of cart writes a second.
  - {task: opening, seat: gemini, text: "Keep carts in Redis.\n\nThey change often and should expire. I am least sure of the load."}
  - {task: opening, text: "Keep carts in Postgres.\n\nA cart then becomes an order in one transaction. I am least sure of the load."}
  - {task: turn, seat: gemini, text: "Postgres will do at this size.\n\nRedis would expire carts by itself, but a nightly delete is cheaper than a second server.\n\nVERDICT: AGREE"}
  - {task: turn, text: "Keep carts in Postgres.\n\nWith two stores, a crash during checkout can leave a paid cart that is still full.\n\nVERDICT: AGREE"}
  - task: debate-chair
    text: |
      Keep carts in Postgres. A cart then becomes an order in one transaction, and you run no second server.

      The case for Redis was that it expires old carts by itself. A nightly delete does the same.

      Add a carts table with an updated_at column.
  - task: cases
    text: |
      ## Criteria
      - Never loses a cart
      - Little to operate
      - Speed

      ## {option Postgres}
      One transaction turns a cart into an order, in a database that you already back up. Old carts need a clean-up job.

      ## {option Redis}
      Writes are fast, and carts expire unaided. It is a second server, and a restart can lose recent writes.

      ## {option cookie}
      Nothing is stored on your side. A cart cannot follow its owner to another device.
  - task: option-verdict
    text: >
      {"choice": "{One transaction turns}", "override_reason": "",
      "decision": "Keep carts in Postgres, where a cart becomes an order in one transaction.",
      "reasons": ["A restart loses no cart.", "There is no second server to run."],
      "first_action": "Add a carts table with an updated_at column.",
      "would_change": ["Over 2,000 cart writes a second would favour Redis."], "premise": "",
      "minority_report": "Redis expires old carts by itself, and keeps their writes away from the orders."}
marks:
  - {words: One transaction turns, risk: Old carts pile up., scores: {openai: [5, 5, 3], anthropic: [5, 4, 4], gemini: [5, 4, 3]}}
  - {words: carts expire unaided, risk: A restart can lose carts., scores: {openai: [3, 2, 5], anthropic: [3, 2, 5], gemini: [3, 3, 5]}}
  - {words: Nothing is stored, risk: A cart stays on one device., scores: {openai: [1, 4, 4], anthropic: [2, 4, 3], gemini: [1, 4, 4]}}
