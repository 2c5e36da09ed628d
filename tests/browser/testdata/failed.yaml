protocol: brainstorm
question: How should we name the command?
shows: [failed, 0 of 3 seats answered, no credit left, No result, Calls and cost]
