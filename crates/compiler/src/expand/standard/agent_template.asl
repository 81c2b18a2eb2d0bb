// The agent that a new Jason project starts with.

!start.

+!start <- .print("hello world.").
