protocol: ask
question: |
  UUID or BIGINT keys?

  We have one writer, and about 40 million rows.
shows: [The whole question, gamma failed (quota), Synthesis, <strong>gamma</strong> could not answer, <table>, "Option&lt;Uuid&gt;", Calls and cost]
replies:
  - when: You chair
    text: |
      ## Recommendation
      Use BIGINT, and add a random public id where one is shown to users.

      ## Divergence
      Response A expects a second writer, and Response B does not. Your plans for sharding would settle it.
  - to: alpha
    text: |
      BIGINT.

      | Key | Bytes | Ordered |
      |---|--:|---|
      | BIGINT | 8 | yes |
      | UUIDv4 | 16 | no |

      See [the manual](https://www.postgresql.org/docs/current/datatype-uuid.html).
  - {to: beta, text: "UUIDv7.\n\nClients can make their own ids, so an Option<Uuid> never reaches the model.\n\n> Time-ordered ids keep the index compact."}
  - {to: gamma}
