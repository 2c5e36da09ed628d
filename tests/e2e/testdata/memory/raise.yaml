# Put before quiet.yaml: openai raises the fault in mean, whatever it is shown.
- to: openai
  when: '(?s)COUNCIL-BLOCKS-KEY: (\w+)\nBLOCKERS: <count>'
  text: |
    COUNCIL-BLOCKS-KEY: ${1}
    BLOCKERS: 1
    BLOCKER: high | mean divides by zero for an empty cart | cart.py:2
    QUOTE: return sum(prices) / len(prices)
    FIX: return 0 when there are no prices
