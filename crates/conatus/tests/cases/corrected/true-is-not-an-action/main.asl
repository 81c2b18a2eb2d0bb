// `true`, `not p` and a misspelt internal action are not sent to the environment.
!main.
+!main <- .print("x"); true; not p; .print("y"); !misspelt.
+!misspelt <- .no_such_action(1).
-!misspelt[error(Kind)] <- .print(Kind).
