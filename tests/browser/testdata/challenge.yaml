protocol: challenge
question: We will cache sessions in each process.
flags: [effort, light]
shows: [Ruling, obvious answer was amended, Keep the cache, Draft]
replies:
  - {when: You chair, text: "Keep the cache, but for 30 seconds at most.\n\nRULING: MODIFIED"}
  - {text: "A revoked session would stay valid until its entry expires."}
