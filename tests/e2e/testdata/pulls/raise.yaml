# Put before ../memory/quiet.yaml: openai raises the fault in mean with its exact fix, and a note outside the diff.
- to: openai
  when: '(?s)COUNCIL-BLOCKS-KEY: (\w+)\nBLOCKERS: <count>'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: 1
    BLOCKER: high | mean divides by zero for an empty cart | cart.py:2
    QUOTE: return sum(prices) / len(prices)
    FIX: divide by at least 1
    **REPLACE:** `return sum(prices) / max(len(prices), 1)`
    NOTE: low | report never shows the mean | report.py:1
    QUOTE: print("report")
    FIX: print it too
