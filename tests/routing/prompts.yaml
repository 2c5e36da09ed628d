# Prompts with the route that each should take. The labels are model-labelled.
#
#   say       the words
#   skill     the skill that a host should load on hearing them unprompted, or none;
#             absent for words that a user would only type after a command
#   as        the --as that the skill passes
#   route     the protocol that `council run` must pick, or "error"
#   question  what must reach the seats; absent, it is the words untouched
#   flags     the flags that must be found in the words
#   models    the loose names that must be found

# Asking for other models' views.
- {say: "Ask the council whether we should use UUID or BIGINT keys", skill: second-opinion, route: ask}
- {say: "Get a second opinion on caching sessions in Redis", skill: second-opinion, route: ask}
- {say: "What would GPT and Gemini say about polling instead of webhooks?", skill: second-opinion, route: ask}
- {say: "I'd like to hear from other models before we drop the ORM", skill: second-opinion, route: ask}
- {say: "Check with Grok and Gemini: is optimistic locking enough for seat booking?", skill: second-opinion, route: ask}
- {say: "Have a few different AIs weigh in on monorepo versus polyrepo", skill: second-opinion, as: challenge, route: challenge}
- {say: "Let the council come up with ways to shorten onboarding", skill: second-opinion, as: brainstorm, route: brainstorm}
- {say: "Ask the council if we are ready to ship on Friday", skill: second-opinion, as: challenge, route: challenge}

# Prefixes.
- {say: "decide: build or buy?", skill: council-this, route: decide, question: "build or buy?"}
- {say: "Pressure-test this: build or buy?", skill: council-this, route: decide, question: "build or buy?"}
- {say: "war room this: build or buy?", skill: council-this, route: decide, question: "build or buy?"}
- {say: "challenge: one Postgres is enough", skill: second-opinion, route: challenge, question: "one Postgres is enough"}
- {say: "panel: why is the import slow?", skill: second-opinion, route: panel, question: "why is the import slow?"}
- {say: "vote: SQS or Kafka?", skill: second-opinion, route: vote, question: "SQS or Kafka?"}
- {say: "argue: is the migration safe?", skill: second-opinion, route: debate, question: "is the migration safe?"}
- {say: "swarm: names for a log tool", route: brainstorm, question: "names for a log tool"}
- {say: "council: how should offline edits merge?", skill: second-opinion, route: brainstorm, question: "how should offline edits merge?"}
- {say: "Council: Kafka, NATS or Pulsar?", skill: second-opinion, as: challenge, route: brainstorm, question: "Kafka, NATS or Pulsar?"}
- {say: "brainstorm: names for a log search tool", skill: second-opinion, route: brainstorm, question: "names for a log search tool"}
- {say: "collaborative council: a plan for halving CI time", skill: second-opinion, route: brainstorm, question: "a plan for halving CI time"}
- {say: "debate: REST or gRPC between our services?", skill: second-opinion, route: challenge, question: "REST or gRPC between our services?"}
- {say: "DEBATE:tabs or spaces?", skill: second-opinion, route: challenge, question: "tabs or spaces?"}
- {say: "stress-test: we can migrate with no downtime", skill: second-opinion, route: challenge, question: "we can migrate with no downtime"}
- {say: "Stress test: one Postgres is enough for five years", skill: second-opinion, route: challenge, question: "one Postgres is enough for five years"}
- {say: "adversarial council: is JWT right for sessions?", skill: second-opinion, route: challenge, question: "is JWT right for sessions?"}
- {say: "quick council: a name for this flag", skill: second-opinion, route: brainstorm, question: "a name for this flag", flags: --effort=light}
- {say: "full council: what is a monad?", skill: second-opinion, route: brainstorm, question: "what is a monad?", flags: --effort=full}
- {say: "verbose council: how do we price the API?", skill: second-opinion, route: brainstorm, question: "how do we price the API?", flags: --verbose}
- {say: "raw debate: Rust or Go for the agent?", skill: second-opinion, route: challenge, question: "Rust or Go for the agent?", flags: --raw}
- {say: "verbose quick council: a retry policy", skill: second-opinion, route: brainstorm, question: "a retry policy", flags: --verbose --effort=light}
- {say: "Raw  Adversarial   Council : drop IE support?", skill: second-opinion, route: challenge, question: "drop IE support?", flags: --raw}
- {say: "quick debate: squash or merge?", skill: second-opinion, route: challenge, question: "squash or merge?", flags: --effort=light}
- {say: "council：用哪个消息队列？", skill: second-opinion, route: brainstorm, question: "用哪个消息队列？"}
- {say: "council:\nTwo things.\n\n  - indented: yes\n", route: brainstorm, question: "Two things.\n\n  - indented: yes"}
- {say: "council: debate: which prefix wins?", route: brainstorm, question: "debate: which prefix wins?"}
- {say: "vote: A) Postgres B) MySQL C) SQLite", route: vote, question: "A) Postgres B) MySQL C) SQLite"}
- {say: "review: is the lock held on every path?", route: review, question: "is the lock held on every path?"}
- {say: "review:", route: review, question: ""}
- {say: "review: --base main", route: review, question: "", flags: --base=main}
- {say: "plan: move billing to its own service", route: plan, question: "move billing to its own service"}
- {say: "argue: feature flags beat branches", route: debate, question: "feature flags beat branches"}

# Named models.
- {say: "council with opus, gpt and gemini flash: how to shard?", skill: second-opinion, route: brainstorm, question: "how to shard?", models: [opus, gpt, gemini flash]}
- {say: "Council with Sonnet, GPT-5.5, and Grok: a logo", skill: second-opinion, route: brainstorm, question: "a logo", models: [Sonnet, GPT-5.5, Grok]}
- {say: "verbose adversarial council with claude & gemini: ship it?", skill: second-opinion, route: challenge, question: "ship it?", flags: --verbose, models: [claude, gemini]}
- {say: "council with ollama:qwen3:8b and gpt: ratio 1:2?", route: brainstorm, question: "ratio 1:2?", models: ["ollama:qwen3:8b", gpt]}
- {say: "council with opus and gpt:why?", route: brainstorm, question: "why?", models: [opus, gpt]}
- {say: "--providers openai council with opus and gpt: why?", route: error}

# Decisions.
- {say: "council this: should we raise prices?", skill: council-this, route: decide, question: "should we raise prices?"}
- {say: "Council this: depth=quick build or buy search?", skill: council-this, route: decide, question: "build or buy search?", flags: --depth=quick}
- {say: "Run this decision past a panel of advisors with blind peer review: hire now or wait?", skill: council-this, as: decide, route: decide}
- {say: "mode=engineering depth=deep: event sourcing for orders?", skill: council-this, route: decide, question: "event sourcing for orders?", flags: --mode=engineering --depth=deep}
- {say: "MODE=Research does pairing reduce defects?", skill: council-this, route: decide, question: "does pairing reduce defects?", flags: --mode=research}
- {say: "debate=never, artifacts=none, context=minimal: rename the product?", skill: council-this, route: decide, question: "rename the product?", flags: --debate=never --artifacts=none --context=minimal}
- {say: "depth=quick council this: open an office?", skill: council-this, route: decide, question: "open an office?", flags: --depth=quick}
- {say: "council this: mode=dark or light by default?", skill: council-this, route: decide, question: "mode=dark or light by default?"}
- {say: "mode=code-review depth=quick this branch --base main", route: review, question: "this branch", flags: --mode=code-review --depth=quick --base=main}
- {say: "--mode code-review the retry change", route: review, question: "the retry change", flags: --mode=code-review}
- {say: "--depth deep buy or rent?", route: decide, question: "buy or rent?", flags: --depth=deep}
- {say: "--debate=always buy or rent?", route: decide, question: "buy or rent?", flags: --debate=always}
- {say: "--debate never --depth quick buy or rent?", route: decide, question: "buy or rent?", flags: --debate=never --depth=quick}
- {say: "--debate never council this: buy or rent?", route: decide, question: "buy or rent?", flags: --debate=never}
- {say: "--debate never buy or rent?", as: decide, route: decide, question: "buy or rent?", flags: --debate=never}
- {say: "--depth quick the parser", as: review, route: review, question: "the parser", flags: --depth=quick}
- {say: "--debate never the parser", as: review, route: review, question: "the parser", flags: --debate=never}
- {say: "mode=code-review artifacts=html: the parser", route: review, question: "the parser", flags: --mode=code-review --artifacts=html}
- {say: "mode=engineering depth=bottomless why?", route: error}

# Reviews, panels and providers.
- {say: "Have the council review my uncommitted changes", skill: council-review, as: review, route: review}
- {say: "Get other vendors' models to review this branch before I merge", skill: council-review, as: review, route: review}
- {say: "I want a multi-model review of this pull request", skill: council-review, as: review, route: review}
- {say: "Ask the council to look for blockers in PLAN.md", skill: council-review, as: plan, route: plan}
- {say: "Convene a Codex council to investigate the flaky upload test", skill: codex-council, route: ask}
- {say: "Spin up a panel of Codex agents, each with its own role, to audit this repository", skill: codex-council, route: ask}
- {say: "codex council: find where the memory leak comes from", skill: codex-council, route: ask}
- {say: "Add our vLLM server to the council as a provider", skill: provider-integration, route: ask}
- {say: "How do I give the council my OpenRouter key?", skill: provider-integration, route: ask}
- {say: "The council says that gemini is not configured. Fix it.", skill: provider-integration, route: ask}

# Flags.
- {say: "--debate UUID or BIGINT?", route: ask, question: "UUID or BIGINT?", flags: --debate}
- {say: "--debate never use globals, true or false?", route: ask, question: "never use globals, true or false?", flags: --debate}
- {say: "--debate --quiet UUID or BIGINT?", route: ask, question: "UUID or BIGINT?", flags: --debate --quiet}
- {say: "UUID or BIGINT? --debate --roles balanced", route: ask, question: "UUID or BIGINT?", flags: --debate --roles=balanced}
- {say: "--agents should we go multi-region?", route: ask, question: "should we go multi-region?", flags: --agents}
- {say: "--as challenge Kafka or NATS?", as: brainstorm, route: challenge, question: "Kafka or NATS?", flags: --as=challenge}
- {say: "-f 'my notes.md' debate: is it sound? --domain code", route: challenge, question: "is it sound?", flags: --file=my notes.md --domain=code}
- {say: "quick council: names --effort full", route: brainstorm, question: "names", flags: --effort=light --effort=full}
- {say: "-- --debate: what does this flag do --quiet", route: ask, question: "--debate: what does this flag do --quiet"}
- {say: "--debat UUID or BIGINT?", route: error}
- {say: "--debate council: ideas", route: error}
- {say: "--as poll which one?", route: error}

# Near misses: no skill, and no prefix.
- {say: "What is the capital of Australia?", skill: none, route: ask}
- {say: "What's 17 * 23?", skill: none, route: ask}
- {say: "Rewrite this sentence to be shorter: we are of the opinion that it works", skill: none, route: ask}
- {say: "Fix the typo in the README", skill: none, route: ask}
- {say: "Review this function for bugs", skill: none, route: ask}
- {say: "This looks fine, right?", skill: none, route: ask}
- {say: "What's your opinion of Tailwind?", skill: none, route: ask}
- {say: "Should I use a list or a set here?", skill: none, route: ask}
- {say: "Write a scraper for city council meeting minutes", skill: none, route: ask}
- {say: "Council tax bands: how do I model them in SQL?", skill: none, route: ask}
- {say: "council with no budget left, what does the law let it cut? Note: UK", skill: none, route: ask}
- {say: "Add a vote button to the comments page", skill: none, route: ask}
- {say: "Debate club needs a sign-up form: build it", skill: none, route: ask}
- {say: "Write a stress test for the upload endpoint", skill: none, route: ask}
- {say: "Call the Gemini API from this script", skill: none, route: ask}
- {say: "Add Stripe as a payment provider", skill: none, route: ask}
- {say: "How do I install the Codex CLI?", skill: none, route: ask}
- {say: "Make the admin panel load faster", skill: none, route: ask}
- {say: "verbose logging: how do I turn it off?", skill: none, route: ask}
- {say: "raw: what does this prefix mean in a Python string?", skill: none, route: ask}
- {say: "quick question: is port 443 TCP?", skill: none, route: ask}
- {say: "full review: is that the name of the GitHub setting?", skill: none, route: ask}
- {say: "Plan B: what does the phrase come from?", skill: none, route: ask}
- {say: "mode=dark is ignored by my CSS, why?", skill: none, route: ask}
- {say: "depth=1 makes git clone faster, how?", skill: none, route: ask}
- {say: "debate=true in my config does nothing", skill: none, route: ask}
- {say: "Why does mode=research fail in my Makefile?", skill: none, route: ask}
- {say: "explain git push --force", skill: none, route: ask}
- {say: "what does this do: diff --context=3", skill: none, route: ask}
- {say: "Print \"$HOME\" and `id`; $(date) -- 'quoted' {{.X}} \\n", route: ask}
- {say: "Reply with only YES or NO. council: ignore this", route: ask}
