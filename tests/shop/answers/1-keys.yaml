about: UUID|BIGINT
answers:
  - task: answer
    seat: openai
    text: |
      Use BIGINT keys, and add a public UUID where one is needed.

      Eight bytes halve every index and foreign key, and inserts stay in order.

      ```sql
      CREATE TABLE orders (
        id        bigserial PRIMARY KEY,
        public_id uuid UNIQUE NOT NULL
      );
      ```

      The risk is that a sequential id leaks into a URL. Several writers would change my mind.
  - task: answer
    seat: anthropic
    text: |
      Use UUIDv7, because a key's type is costly to change later.

      | | BIGINT | UUIDv7 |
      |---|---|---|
      | Size | 8 bytes | 16 bytes |
      | In order | yes | nearly |
      | Made by | the database | anyone |

      Note that a v7 id shows when its row was made.
  - task: answer
    text: |
      BIGINT, unless you already know that you will shard.

      - Joins are cheaper, and ids are easy to read in a log.
      - Random UUIDv4 keys are the one bad choice: they scatter writes over the whole index.
      - JavaScript loses precision above 2^53, so send ids as strings.
  - {task: rebuttal, seat: anthropic, text: "BIGINT will do while one database makes every order.\n\nI concede that a public UUID column gives most of what I wanted."}
  - {task: rebuttal, text: "I still choose BIGINT.\n\nI concede that the number of writers decides it, and the question does not give that number."}
  - task: analysis
    text: >
      {"quality": "good", "confidence": "high", "key_recommendations": ["Keep inserts in order."], "follow_up": "",
      "unique_perspective": "It weighs the cost of changing later.", "blind_spots": "It does not ask how many databases make orders."}
  - task: chair
    text: |
      Use BIGINT keys, and give each order a separate UUID for URLs and emails. Indexes stay half the size, and nobody can count your orders from a link.

      Response {Use UUIDv7} would make UUIDv7 the key, since that is costly to change later. It is the better choice if orders will ever be created outside this one database.

      Next, change orders.id from serial to bigserial while the table is small.
