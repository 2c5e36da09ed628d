protocol: debate
question: Can we add this index without a maintenance window?
flags: [no-participate, "true", max-rounds, "2"]
shows: [No consensus, "Dissent: <strong>beta</strong>", Opened with, Ended with, Round 2, DISAGREE]
replies:
  - {to: beta, when: Round 2, text: "Only once the nightly export is paused.\n\nThe build waits for every older transaction.\n\nVERDICT: DISAGREE"}
  - {to: beta, text: "No: a failed build leaves an invalid index.\n\nSpeaker A does not say who drops it.\n\nVERDICT: DISAGREE"}
  - {when: "Round 1, the person who asked", text: "Yes, with a check for an invalid index afterwards.\n\nSpeaker B is right about the cleanup.\n\nVERDICT: AGREE"}
  - {text: "Yes, with `CREATE INDEX CONCURRENTLY`.\n\nIt blocks no writes.\n\nVERDICT: AGREE"}
