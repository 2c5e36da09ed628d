protocol: brainstorm
question: How should we name the command?
shows: [0 of 3 seats answered, No result, no credit left, Calls and cost, ": failed"]
