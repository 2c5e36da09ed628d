# Codex ignores disable-model-invocation. Only the user dismisses a finding.
policy:
  allow_implicit_invocation: false
