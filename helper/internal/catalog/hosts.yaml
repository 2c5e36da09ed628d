# The models that each host can give its subagents, spelt as that host spells them.
#
# A host with a `vendor` runs only that vendor's models, and its subagents take
# the session's model unless another is asked for. `aliases` are then the only
# names that it accepts. A host without one seats several vendors: each of its
# `seats` is a chain of models, tried in order before the `spares`.
claude:
  vendor: anthropic
  aliases: [opus, sonnet, haiku, fable]
codex:
  vendor: openai
copilot:
  seats:
    - [claude-opus-5.5, claude-sonnet-5.5]
    - [gpt-6.1-sol, gpt-5.5]
    - [gemini-4-argon, grok-4.7, gemini-3.8-flash]
  spares: [grok-4.7, kimi-k3]
  # Known to the host too, for loose names.
  others: [claude-haiku-5.5, claude-fable-5.1, gpt-6-astra, gpt-5.6-terra, gpt-6-luna]
