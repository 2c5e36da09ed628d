about: region
answers:
  - {task: answer, seat: openai, text: "If both regions take orders, switch to UUIDv7.\n\nThat is the several writers that I said would change my mind."}
  - {task: answer, seat: anthropic, text: "Then UUIDv7 is the safer key.\n\nEach region can make ids without asking the other."}
  - {task: answer, text: "Keep BIGINT, and give each region its own sequence.\n\nOdd ids in one and even ids in the other never collide."}
  - task: chair
    text: |
      Switch to UUIDv7 if both regions take orders. If the second only serves reads, BIGINT is still right.

      Response {own sequence} would keep BIGINT, with odd ids in one region and even ids in the other. That works until you add a third.
