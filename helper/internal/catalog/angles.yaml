# The three points of view in a brainstorm or a challenge, in the order of the seats.
angles:
  - id: depth
    name: Depth
    prompt: >-
      Go further into the problem than anyone else will. Work out what is really being asked, which constraint
      decides it, and what follows a year after each choice. Carry the reasoning behind your main answer
      to its end.
  - id: practice
    name: Practice
    prompt: >-
      Speak for whoever has to build this and live with it. Check the facts that the answer rests on, against the
      material where you can, and name those that you could not check. Say what has worked elsewhere, what it
      costs, and where it tends to go wrong.
  - id: simplest
    name: Simplest and opposite
    prompt: >-
      Find the simplest thing that would do, counting doing nothing, and say what would have to be true before
      more is justified. Then make the best honest case for the opposite of the expected answer. If that case
      fails, say why.

# A question belongs to the domain with the most cues in it, and on a tie to the
# earlier one. `focus` has one entry for each angle.
domains:
  - name: code
    cues: [code, implementation, implement, function, bug, api, programming, refactor, refactoring, debug, debugging,
           test, library, exception, stack trace, compiler, regex, race condition]
    focus:
      - "security: what is trusted, who controls each input, and what an attacker gains"
      - "API versions and edge cases: whether each call exists in the version in use, and what happens on empty, huge, concurrent or failing input"
      - "speed and clarity: what the common path costs, and whether the next reader will follow it"
  - name: architecture
    cues: [architecture, system design, infrastructure, scaling, scale, database, service, microservice, monolith,
           deployment, deploy, queue, broker, cache, cluster, schema, migration, sharding, kafka, kubernetes, postgres]
    focus:
      - "failure modes: what breaks first, how far the damage spreads, and how the system recovers"
      - "claims and limits: whether the promised throughput, guarantees and prices hold, and at which size they stop holding"
      - "operability: what it takes to deploy, observe, upgrade and be on call for"
  - name: writing
    cues: [write, writing, draft, document, blog, copy, content, email, proposal, essay, announcement, headline, wording]
    focus:
      - "tone: who reads this, what they should feel and do, and where the voice works against that"
      - "accuracy: whether each statement is true, supported and safe to publish"
      - "concision: what can go without loss, and what should come first"
  - name: research
    cues: [research, analysis, study, studies, compare, evaluate, literature, investigate, evidence, paper, hypothesis, survey]
    focus:
      - "bias: how the evidence was selected, who gains from it, and what is confounded"
      - "sources: what each claim rests on, how strong and how recent that is, and which you only half remember"
      - "counter-arguments: the strongest rival explanation, and the observation that would tell the two apart"
  - name: general
