# How everyone but the reviewers answers, unless a scenario's own rules come first.
- {when: Name the field of practice, text: Payment reconciliation}
- when: Propose one answer
  text: "**Keep billing in the monolith for now.**\n\nNobody owns it yet."
- {when: 'You are the (\w+) in a short debate', text: "The ${1} speaks.\n\nConceded: nothing"}
- {when: You referee this debate, text: '{"concessions": [], "unresolved": ["Whether the team will grow."]}'}
- when: The tally's winner is Response (\w)
  text: |
    {"reasons": ["Nobody owns it.", "The tables are shared."], "choice": "${1}", "override_reason": "",
     "decision": "Keep billing where it is.", "first_action": "Name an owner.", "would_change": ["A second billing team."],
     "premise": "The team stays at six.", "minority_report": "Splitting only gets dearer."}
