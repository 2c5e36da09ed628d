about: cach
answers:
  - {task: stand, seat: openai, text: "It is safe for browsing, but checkout must read the live price.\n\nMy weakest point: a customer may see one price and pay another."}
  - {task: stand, seat: anthropic, text: "It is not safe when a sale ends.\n\nFor up to an hour you would sell at the old price. My weakest point: you may never run sales."}
  - {task: stand, text: "It is safe, since prices seldom change.\n\nMy weakest point: a mistyped price would stay up for an hour."}
  - {task: triage, text: "1. Whether a stale price may be shown at all.\n\nResponse {safe for browsing} leads, as it protects the payment.\n\nCONSENSUS: partial\nLEADER: {safe for browsing}"}
  - {task: attack, text: "It should be modified.\n\nMAJOR: \"safe for browsing\". When a sale ends, the page says $40 and checkout charges $50. Clear an item's entry when its price changes."}
  - task: ruling
    text: |
      It is safe only with two changes: checkout reads the live price, and changing a price clears its cache entry.

      The objection that held: when a sale ends, the page would say $40 for an hour while checkout charges $50.

      Start by finding every place that writes a price.

      CLAIM: PARTLY
      RULING: MODIFIED
