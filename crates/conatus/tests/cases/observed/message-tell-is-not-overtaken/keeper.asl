+!kqml_received(_, shout, Words, _) <- .print(Words).
